"""Correct a corpus's labels, or cut its recordings by a sheet of time ranges."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.importing import LISTED, add_label_arguments, label_source
from kinesphere.commands.stored import named_corpus
from labs.errors import InputError

if TYPE_CHECKING:
    from corpus.labels.correcting import Corrections
    from corpus.labels.ranges import Ranges
    from corpus.labels.vocabulary import Change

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
    sheet = options.segments.read_bytes() if options.segments else None
    startup.open_database()
    from django.db import transaction

    from corpus.labels.correcting import read_corrections
    from corpus.labels.ranges import apply_ranges, read_ranges
    from corpus.labels.vocabulary import WidensConsent, relabel

    corpus = named_corpus(options)
    given = options.labels or options.pattern
    corrections = read_corrections(corpus, **source) if given else None
    ranges = None if sheet is None else read_ranges(corpus, sheet, options.segments.name)
    outcome = Outcome({"missing": []})
    # Ranges rest on the corrected labels, so the two together are kept or undone as one.
    both = bool(corrections and ranges)
    keep = both or not options.preview
    try:
        with transaction.atomic() if both else nullcontext():
            if corrections:
                changes = relabel(corpus, corrections.labels, options.widen_consent, keep)
                _report_labels(corrections, changes, outcome)
            if ranges:
                apply_ranges(corpus, ranges, options.widen_consent, keep)
                _report_ranges(ranges, outcome)
            if both:
                transaction.set_rollback(options.preview)
    except WidensConsent as error:
        raise InputError(f"{error}, with --widen-consent") from None
    if missing := outcome.data["missing"]:
        more = f" and {len(missing) - LISTED:,} more" if len(missing) > LISTED else ""
        outcome.text += f"In the sheet, but not found: {', '.join(missing[:LISTED])}{more}\n"
    outcome.text = (outcome.text + "This is a preview: nothing was kept." * options.preview).strip()
    return outcome


def _report_labels(found: "Corrections", changes: list["Change"], outcome: Outcome) -> None:
    outcome.data |= {
        "changed": len(changes),
        "changes": [asdict(change) for change in changes],
        "failed": [{"file": name, "reason": why} for name, why in found.problems.items()],
        "missing": found.missing,
    }
    outcome.errors += [f"{name}: {why}" for name, why in found.problems.items()]
    outcome.text += f"Clips with new labels: {len(changes):,}\n"
    for change in changes[:LISTED]:
        labels = (f"{f} {old or 'none'} -> {new}" for f, (old, new) in change.labels.items())
        outcome.text += f"  {change.file}: {', '.join(labels)}\n"


def _report_ranges(ranges: "Ranges", outcome: Outcome) -> None:
    clips = [
        {"file": recording.source_name, "start": cut.start, "end": cut.end, **cut.labels}
        for recording, cuts in ranges.cuts.items()
        for cut in cuts
    ]
    outcome.data |= {"recordings": len(ranges.cuts), "segments": clips}
    outcome.data["missing"] += ranges.missing
    outcome.text += f"Recordings cut: {len(ranges.cuts):,}. Their clips: {len(clips):,}\n"
