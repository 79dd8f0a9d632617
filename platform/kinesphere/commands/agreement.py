"""Write the perception report of a sheet with rater, stimulus, intended and answers."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.reports.choices import merges_in, names_in
from corpus.sheets import MAX_BYTES
from kinesphere.commands import Outcome
from kinesphere.progress import bar
from labs.errors import InputError

EXAMPLE = "ratings.csv -o report"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ratings", type=Path, metavar="RATINGS", help="CSV or a workbook, a row a rating"
    )
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    parser.add_argument(
        "--scales", default="", metavar="A,B", help="the columns of numbers that are answers"
    )
    parser.add_argument(
        "--reference", default="", metavar="EMOTION", help="for the regressions (default: neutral)"
    )
    parser.add_argument(
        "--merge", default="", metavar="A+B,C+D", help="emotions to classify as one"
    )


def run(options: Namespace) -> Outcome:
    from analysis.reports.building import PAGE, file_names, write_folder
    from analysis.reports.perception.imported import sheet_report

    source, out = options.ratings, options.out
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file: name a folder")
    with source.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    choices = names_in(options.scales), options.reference, merges_in(options.merge)
    with bar("Analysing") as progress:
        report = sheet_report(data, source.name, *choices, progress)
    if source.resolve() in ((out / name).resolve() for name in file_names(report)):
        raise InputError(f"the report would overwrite {source}: name another folder")
    with bar("Drawing") as progress:
        write_folder(report, out, progress)
    found = report.summary
    lines = [f"{out / PAGE}: {found['ratings']:,} ratings of {found['clips']:,} clips"]
    for key, name in (("hit_rate", "Hit rate"), ("krippendorff_alpha", "Krippendorff's alpha")):
        if found[key] is not None:
            lines.append(f"{name}: {found[key]:.4f}")
    if repeats := found["repeated_pairs"]:
        lines.append(
            f"{repeats:,} ratings repeat a rater and clip: means use all, agreement the first."
        )
    return Outcome({**found, "report": str(out / PAGE)}, "\n".join([*lines, *found["remarks"]]))
