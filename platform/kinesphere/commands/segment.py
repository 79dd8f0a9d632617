"""Find the turns, gait cycles, repeated trials or actions in a motion file."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read
from kinesphere.commands.stored import named_corpus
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
    if not options.corpus:
        raise InputError("--corpus must name the corpus to learn from")
    motion = read(options.file)
    startup.open_database()
    from analysis.continuous.finding import actions_in
    from analysis.continuous.searching import parse_order

    corpus = named_corpus(options)
    return actions_in(corpus, motion, parse_order(corpus, options.order), options.count)
