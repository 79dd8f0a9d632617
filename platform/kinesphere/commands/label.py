"""In the works."""

from argparse import ArgumentParser, Namespace

from kinesphere.commands import Outcome

EXAMPLE = "--help"


def add_arguments(parser: ArgumentParser) -> None: ...


def run(options: Namespace) -> Outcome:
    raise NotImplementedError
