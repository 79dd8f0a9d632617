"""The `kinesphere` command."""

import argparse
import importlib
import signal
import sys
from typing import NoReturn

from kinesphere.commands import Outcome
from labs.errors import InputError

# Each command's module in kinesphere.commands. They import what is heavy only when they run.
COMMANDS = {
    "demo": "demo",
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
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _parser() -> Parser:
    parser = Parser(
        prog="kinesphere",
        description="From motion capture to a validated dataset on emotion in body movement.",
        epilog="example: kinesphere demo",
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
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON object, no text")
        command.set_defaults(run=module.run)
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = _parser().parse_args(arguments or ["--help"])
        outcome: Outcome = options.run(options)
    except InputError as error:
        outcome = Outcome({"error": str(error)}, errors=[str(error)])
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        outcome = Outcome({"error": reason}, errors=[reason])
    except KeyboardInterrupt:
        return 130
    outcome.show("--json" in arguments)
    return 1 if outcome.errors else 0
