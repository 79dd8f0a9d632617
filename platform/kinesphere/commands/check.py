"""Say whether a running installation is well. It changes nothing."""

import os
from argparse import ArgumentParser, Namespace

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.serve import PORT, SERVICES
from labs.errors import InputError

EXAMPLE = "--json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--only", choices=SERVICES, help="one service, on this machine")
    parser.add_argument("--port", type=int, default=PORT, help="of the web server, for --only web")


def run(options: Namespace) -> Outcome:
    # Loading the settings would make a new installation.
    home = startup.home()
    if not (home if os.environ.get("DATABASE_URL") else home / startup.SQLITE_FILE).exists():
        raise InputError(f"there is no installation in {home}: `kinesphere serve` makes one")
    startup.load()
    from kinesphere import health

    asked = health.questions(options.only, options.port)
    answers = {name: health.ask(question) for name, question in asked.items()}
    unwell = [name for name, (ok, _) in answers.items() if not ok]
    checks = {name: {"ok": ok, "detail": text} for name, (ok, text) in answers.items()}
    lines = [f"{'ok' if ok else 'FAIL':5}{name:11}{text}" for name, (ok, text) in answers.items()]
    errors = [f"not well: {', '.join(unwell)}"] if unwell else []
    return Outcome({"ok": not unwell, "checks": checks}, "\n".join(lines), errors)
