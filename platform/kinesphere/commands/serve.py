"""Run the web server and the workers, on loopback."""

from argparse import ArgumentParser, Namespace

from kinesphere import startup
from kinesphere.commands import Outcome

EXAMPLE = "--port 8000"
PORT = 8000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, help="0 takes any free one")


def run(options: Namespace) -> Outcome:
    startup.open_database()
    from django.conf import settings
    from django.urls import reverse

    from kinesphere.supervisor import Supervisor, free_port
    from labs.accounts import first_owner_link

    with Supervisor() as supervisor:
        local = supervisor.start_web(free_port(options.port))
        supervisor.start_workers()
        url = settings.PUBLIC_URL or local
        outcome = Outcome(
            {"url": url}, f"Kinesphere is at {url}/, with its data in {settings.HOME}"
        )
        if secret := first_owner_link():
            outcome.data["owner_link"] = link = url + reverse("link", args=[secret])
            outcome.text += f"\nCreate the owner's account with this one-time link:\n  {link}"
        outcome.show(options.json)
        supervisor.run_until_stopped()
    return outcome
