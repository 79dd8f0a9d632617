"""Correct a corpus's labels, or cut its recordings by a sheet of time ranges."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.importing import LISTED, add_label_arguments, label_source
from labs.errors import InputError

if TYPE_CHECKING:
    from corpus.models import Corpus

EXAMPLE = "--corpus Walks --labels corrected.xlsx"


def add_arguments(parser: ArgumentParser) -> None:
    add_label_arguments(parser, required=False)
    parser.add_argument(
        "--segments", type=Path, metavar="SHEET", help="one row a clip: file, start, end, labels"
    )
    parser.add_argument("--preview", action="store_true", help="show the changes, make none")
    parser.add_argument(
        "--widen-consent",
        action="store_true",
        help="let recordings pass to an actor who allows more than their present one",
    )


def run(options: Namespace) -> Outcome:
    if not (options.labels or options.pattern or options.segments):
        raise InputError("give --labels, --pattern or --segments (see kinesphere label --help)")
    source = label_source(options)
    ranges = options.segments.read_bytes() if options.segments else None
    startup.open_database()
    from django.db import transaction

    from corpus.importing.staging import find_corpus
    from corpus.labels.vocabulary import WidensConsent
    from labs.accounts import pick_lab

    lab = pick_lab(options.lab)
    if not (corpus := find_corpus(lab, options.corpus)):
        names = ", ".join(each.name for each in lab.corpora.all()) or "none"
        raise InputError(f"there is no corpus '{options.corpus}'; the lab has: {names}")
    outcome = Outcome({"missing": []})
    try:
        with transaction.atomic():
            if options.labels or options.pattern:
                _relabel(corpus, source, options.widen_consent, outcome)
            if ranges is not None:
                _cut(corpus, ranges, options.segments.name, options.widen_consent, outcome)
            transaction.set_rollback(options.preview)
    except WidensConsent as error:
        raise InputError(f"{error}, with --widen-consent") from None
    if missing := outcome.data["missing"]:
        more = f" and {len(missing) - LISTED:,} more" if len(missing) > LISTED else ""
        outcome.text += f"In the sheet, but not found: {', '.join(missing[:LISTED])}{more}\n"
    outcome.text = (outcome.text + "This is a preview: nothing was kept." * options.preview).strip()
    return outcome


def _relabel(corpus: "Corpus", source: dict[str, Any], widen: bool, outcome: Outcome) -> None:
    from corpus.labels.correcting import correct

    found = correct(corpus, **source, widen_consent=widen)
    outcome.data |= {
        "changed": len(found.changes),
        "changes": [asdict(change) for change in found.changes],
        "failed": [{"file": name, "reason": why} for name, why in found.problems.items()],
        "missing": found.missing,
    }
    outcome.errors += [f"{name}: {why}" for name, why in found.problems.items()]
    outcome.text += f"Clips with new labels: {len(found.changes):,}\n"
    for change in found.changes[:LISTED]:
        labels = (f"{f} {old or 'none'} -> {new}" for f, (old, new) in change.labels.items())
        outcome.text += f"  {change.file}: {', '.join(labels)}\n"


def _cut(corpus: "Corpus", sheet: bytes, name: str, widen: bool, outcome: Outcome) -> None:
    from corpus.labels.ranges import apply_ranges, read_ranges

    ranges = read_ranges(corpus, sheet, name)
    apply_ranges(corpus, ranges, widen)
    clips = [
        {"file": recording.source_name, "start": cut.start, "end": cut.end, **cut.labels}
        for recording, cuts in ranges.cuts.items()
        for cut in cuts
    ]
    outcome.data |= {"recordings": len(ranges.cuts), "segments": clips}
    outcome.data["missing"] += ranges.missing
    outcome.text += f"Recordings cut: {len(ranges.cuts):,}. Their clips: {len(clips):,}\n"
