"""Run the whole chain with simulated raters, then serve the result."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.serve import PORT
from labs.errors import InputError

EXAMPLE = "--data my-recordings"

WELCOME = """
{recordings:,} recordings, {stimuli:,} stimuli and {ratings:,} simulated ratings. The release is in
  {release}
"""
LINKS = """
Open the console (this link works once):
  {login}
Then see the release, with its report and samples:
  {page}
Take the study yourself:
  {study}
Download the release's labels:
  curl -H 'Authorization: Bearer {token}' {labels}

Ctrl-C stops the server."""


def add_arguments(parser: ArgumentParser) -> None:
    data = "real recordings with a labels.csv, in place of made-up ones"
    parser.add_argument("--data", type=Path, metavar="DIR", help=data)
    parser.add_argument("--exit", action="store_true", help="stop after the release")
    parser.add_argument("--port", type=int, help=f"default: {PORT}, or any free one")


def run(options: Namespace) -> Outcome:
    if options.data and not options.data.exists():
        raise InputError(f"{options.data} does not exist")
    startup.open_database()
    from kinesphere import demo
    from kinesphere.supervisor import Supervisor, free_port

    try:
        port = free_port(options.port or (PORT if options.port is None and not options.exit else 0))
    except InputError:
        if options.port:
            raise
        port = free_port(0)
    with Supervisor() as supervisor:
        supervisor.start_workers()
        url = supervisor.start_web(port)
        release, data = demo.run_chain(supervisor, url, options.data)
        outcome = Outcome(data, WELCOME.format(**data).rstrip())
        if not options.exit:
            data |= demo.ways_in(release, url)
            outcome.text += "\n" + LINKS.format(**data)
            outcome.show(options.json)
            supervisor.run_until_stopped()
    return outcome
