"""Find the turns, gait cycles or repeated trials in a motion file."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read

EXAMPLE = "walk.bvh --by turns"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--by", choices=["turns", "cycles", "trials"], default="turns")


def run(options: Namespace) -> Outcome:
    from corpus.motion.segmentation import METHODS

    spans = METHODS[options.by](read(options.file))
    lines = [f"{span.start:8.2f} s to {span.end:8.2f} s  {span.label}" for span in spans]
    text = "\n".join(lines) or f"No {options.by} were found."
    return Outcome({"segments": [asdict(span) for span in spans]}, text)
