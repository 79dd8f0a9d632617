"""Compute the movement features of motion files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.features.sets import SETS
from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read, writing
from kinesphere.progress import bar
from labs.errors import InputError
from labs.spreadsheets import write_csv

EXAMPLE = "takes/*.bvh -o features.csv"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("-o", "--out", type=Path, required=True, help="the CSV file to write")
    parser.add_argument("--set", choices=SETS, default="mlbns")


def run(options: Namespace) -> Outcome:
    features, rows, errors = SETS[options.set], [], []
    with bar("Computing features") as progress:
        for done, file in enumerate(options.files):
            progress(done, len(options.files))
            try:
                rows.append([str(file), *features.compute(read(file)).tolist()])
            except InputError as error:
                errors.append(str(error))
    if rows:
        with (
            writing(options.out, options.files) as draft,
            draft.open("w", encoding="utf-8", errors="backslashreplace") as out,
        ):
            write_csv(out, ["file", *features.names], rows)
    text = f"{options.out}: {len(features.names)} features of {len(rows):,} files" if rows else ""
    return Outcome({"out": str(options.out), "files": len(rows), "failed": errors}, text, errors)
