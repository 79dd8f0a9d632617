"""The `kinesphere` command."""

import argparse
import importlib
import io
import os
import signal
import sys
from typing import NoReturn

from kinesphere.commands import Outcome
from labs.errors import InputError

# Each command's module in kinesphere.commands. They import what is heavy only when they run.
COMMANDS = {
    "demo": "demo",
    "sample": "sample",
    "serve": "serve",
    "link": "link",
    "import": "importing",
    "label": "label",
    "convert": "convert",
    "render": "render",
    "features": "features",
    "segment": "segment",
    "simulate": "simulate",
    "agreement": "agreement",
    "classify": "classify",
    "backup": "backup",
    "restore": "restore",
    "check": "check",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _parser() -> Parser:
    parser = Parser(
        prog="kinesphere",
        description="From motion capture to a validated dataset on emotion in body movement.",
        epilog="example: kinesphere demo",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module_name in COMMANDS.items():
        module = importlib.import_module(f"kinesphere.commands.{module_name}")
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"example:\n  kinesphere {name} {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON object, no text")
        command.set_defaults(run=module.run)
    return parser


def _reason(error: BaseException) -> str | None:
    """One line for what a user or their machine has caused; None for a fault of ours."""
    if isinstance(error, KeyboardInterrupt):
        return "stopped before it was done"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, InputError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    from django.db import DatabaseError, InterfaceError, OperationalError

    if isinstance(error, OperationalError | InterfaceError) or type(error) is DatabaseError:
        first, _, _ = str(error).partition("\n")
        return f"the database cannot be used: {first}"
    return None


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name can hold any bytes
    failure = 1
    try:
        options = _parser().parse_args(arguments or ["--help"])
        outcome: Outcome = options.run(options)
    except (Exception, KeyboardInterrupt) as error:
        if (reason := _reason(error)) is None:
            raise
        outcome = Outcome({"error": reason}, errors=[reason])
        failure = 130 if isinstance(error, KeyboardInterrupt) else 1
    try:
        outcome.show("--json" in arguments)
    except BrokenPipeError:  # its reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return failure if outcome.errors else 0
