"""Find the turns, gait cycles, repeated trials or actions in a motion file."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read
from labs.errors import InputError

if TYPE_CHECKING:
    from corpus.motion.segmentation import Span

EXAMPLE = "walk.bvh --by turns"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path)
    add("--by", choices=["turns", "cycles", "trials", "actions"], default="turns")
    add("--corpus", metavar="NAME", help="whose labelled clips teach the actions")
    add("--lab", metavar="NAME", help="needed only where there are several")
    add("--order", metavar="A,B,A", default="", help="the take's actions, if they are known")
    add("--count", type=int, metavar="N", help="how many actions it holds, if that is known")


def run(options: Namespace) -> Outcome:
    from corpus.motion.segmentation import METHODS

    if options.by == "actions":
        spans = _actions(options)
    elif options.corpus or options.lab or options.order or options.count is not None:
        raise InputError("--corpus, --lab, --order and --count go with --by actions")
    else:
        spans = METHODS[options.by](read(options.file))
    lines = [f"{span.start:8.2f} s to {span.end:8.2f} s  {span.label}" for span in spans]
    text = "\n".join(lines) or f"No {options.by} were found."
    return Outcome({"segments": [asdict(span) for span in spans]}, text)


def _actions(options: Namespace) -> list["Span"]:
    motion = read(options.file)
    startup.open_database()
    from analysis.continuous.finding import actions_in
    from analysis.continuous.searching import parse_order
    from corpus.importing.staging import find_corpus
    from labs.accounts import pick_lab

    lab = pick_lab(options.lab)
    if not (options.corpus and (corpus := find_corpus(lab, options.corpus))):
        names = ", ".join(each.name for each in lab.corpora.all()) or "none"
        raise InputError(f"--corpus must name the corpus to learn from; the lab has: {names}")
    return actions_in(corpus, motion, parse_order(corpus, options.order), options.count)
