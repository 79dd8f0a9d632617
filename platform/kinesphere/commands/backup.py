"""Not built yet."""

from argparse import ArgumentParser, Namespace

from kinesphere.commands import Outcome
from labs.errors import InputError

EXAMPLE = ""


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> Outcome:
    raise InputError("backup is not built yet")
