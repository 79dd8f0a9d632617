"""Print a one-time link that resets a user's password, or that creates the owner of a new lab."""

from argparse import ArgumentParser, Namespace

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.serve import PORT

EXAMPLE = "--new-lab 'Movement lab'"


def add_arguments(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--email", help="of the user; send the link to that address alone")
    which.add_argument("--new-lab", metavar="NAME")
    parser.add_argument("--port", type=int, default=PORT, help="that the server listens on")


def run(options: Namespace) -> Outcome:
    startup.open_database()
    from django.conf import settings
    from django.urls import reverse

    from labs import accounts

    if options.email is not None:
        secret = accounts.sign_in_link(accounts.user_with(options.email))
    else:
        secret = accounts.found_lab(options.new_lab)
    url = settings.PUBLIC_URL or f"http://127.0.0.1:{options.port}"
    link = url + reverse("link", args=[secret])
    return Outcome({"link": link}, link)
