"""Import a folder of recordings, or archives of them, into a corpus."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.labels.pattern import PRESETS
from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.progress import bar

if TYPE_CHECKING:
    from corpus.models import Import

EXAMPLE = "takes --corpus Walks --pattern '{action}/{emotion}/{actor}/*.bvh'"
LISTED = 5


def add_label_arguments(parser: ArgumentParser, required: bool) -> None:
    parser.add_argument("--corpus", required=True, metavar="NAME")
    parser.add_argument("--lab", metavar="NAME", help="needed only where there are several")
    labels = parser.add_mutually_exclusive_group(required=required)
    labels.add_argument("--labels", type=Path, metavar="SHEET", help="CSV, TSV or a workbook")
    labels.add_argument("--pattern", default="", help=f"or a preset: {', '.join(PRESETS)}")


def label_source(options: Namespace) -> dict[str, Any]:
    sheet = options.labels
    name, data = (sheet.name, sheet.read_bytes()) if sheet else ("", b"")
    return {"pattern": options.pattern, "sheet_name": name, "sheet": data}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="DIR",
        help="by default, each labels.csv in it gives the labels",
    )
    add_label_arguments(parser, required=False)
    parser.add_argument("--preview", action="store_true", help="show the labels, import nothing")


def run(options: Namespace) -> Outcome:
    source = label_source(options)
    startup.open_database()
    from corpus.importing import preview, reading, staging
    from corpus.models import Import
    from kinesphere.supervisor import Supervisor
    from labs import jobs
    from labs.accounts import pick_lab

    preview.label_files({}, **source)  # refuse unusable labels before any file is gathered
    corpus = staging.corpus_named(pick_lab(options.lab), options.corpus)
    batch = Import.objects.create(corpus=corpus, **source)
    with staging.unless_confirmed(batch):
        with bar("Gathering files") as progress:
            staging.stage(batch, options.folder, progress, keep=not options.preview)
        if options.preview:
            return _previewed(batch)
        job = reading.confirm(batch)
    try:
        with Supervisor() as supervisor:
            supervisor.start_local_workers(job.chain)
            supervisor.wait(job)
    except KeyboardInterrupt:
        jobs.cancel(job.chain)  # or the next server to start would go on with it, unasked
        raise
    data = preview.outcome(batch)
    counts = f"{data['imported']:,} imported, {data['duplicates']:,} duplicates"
    return _reported(data, f"{counts}, {len(data['failed']):,} failed.")


def _previewed(batch: "Import") -> Outcome:
    from corpus.importing.preview import preview

    found = preview(batch)
    new = [{"file": name, **labels} for name, labels in found.new]
    data = {**asdict(found), "new": new, "unlabelled": found.unlabelled, "ignored": batch.ignored}
    lines = [f"{len(new):,} new, {found.duplicates:,} duplicates. Nothing was imported."]
    for field, counts in found.counts.items():
        lines.append(f"{field}: {', '.join(f'{v} ({n})' for v, n in counts.items()) or 'none'}")
    return _reported(data, "\n".join(lines))


def _reported(data: dict[str, Any], heading: str) -> Outcome:
    findings = {
        "Same content as another": [f"{t['file']} = {t['same_as']}" for t in data["identical"]],
        "Without labels": data["unlabelled"],
        "Lacking a label that others have": data["incomplete"],
        "In the corpus with other labels (`kinesphere label` corrects them)": data["other_labels"],
        "Changed since their import (both versions are kept)": data["changed"],
        "In the sheet, but not found": data["missing"],
        "Passed over": [f"{count:,} x {suffix}" for suffix, count in data["ignored"].items()],
    }
    lines = [heading]
    for what, names in findings.items():
        more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
        lines += [f"{what}: {', '.join(names[:LISTED])}{more}"] if names else []
    return Outcome(data, "\n".join(lines), [f"{f['file']}: {f['reason']}" for f in data["failed"]])
