"""Write made-up recordings and their label sheet, to try Kinesphere without motion capture."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from kinesphere.commands import Outcome
from kinesphere.progress import bar
from labs.errors import InputError

EXAMPLE = "takes --actors 6 --all"
# Few enough to render, rate and analyse while someone waits.
FEW_EMOTIONS, FEW_ACTIONS = ("anger", "joy", "neutral", "sadness"), ("walk", "knock")
MOST_ACTORS = 99


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new or empty folder")
    add("--actors", type=int, default=4, metavar="N", help="default: 4")
    add("--all", action="store_true", help="eight emotions and six actions, not four and two")


def run(options: Namespace) -> Outcome:
    folder = options.folder
    if not 1 <= options.actors <= MOST_ACTORS:
        raise InputError(f"--actors takes a number from 1 to {MOST_ACTORS}")
    if folder.exists() and any(folder.iterdir()):  # it may hold a real labels.csv
        raise InputError(f"{folder} is not empty: name a new folder")
    from corpus.motion.synthetic import ACTIONS, EMOTIONS, write_corpus

    emotions, actions = (EMOTIONS, ACTIONS) if options.all else (FEW_EMOTIONS, FEW_ACTIONS)
    with bar("Making up actors and their movement") as progress:
        count = write_corpus(
            folder, actors=options.actors, emotions=emotions, actions=actions, progress=progress
        )
    text = f"{folder}: {count:,} made-up recordings, and labels.csv"
    return Outcome({"folder": str(folder), "recordings": count}, text)
