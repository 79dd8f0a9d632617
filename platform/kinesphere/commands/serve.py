"""Run the web server, the workers and the sweep, or one of them."""

from argparse import ArgumentParser, Namespace
from ipaddress import ip_address

from kinesphere import startup
from kinesphere.commands import Outcome
from labs.errors import InputError

EXAMPLE = "--port 8000"
PORT = 8000
SERVICES = ("web", "render", "analysis", "sweep")
# A service may start before its database, and a killed server's children take a moment to go.
DATABASE_SECONDS = 120
PORT_SECONDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--only", choices=SERVICES, help="one service of a deployment")
    parser.add_argument("--port", type=int, default=PORT, help="0 takes any free one")
    host = "the IP address to listen on; default: loopback"
    parser.add_argument("--host", type=ip_address, default="127.0.0.1", help=host)
    workers = "how many jobs of a queue run at once; default: one a core"
    parser.add_argument("--workers", type=int, metavar="N", help=workers)


def run(options: Namespace) -> Outcome:
    if options.workers is not None and not 1 <= options.workers <= 256:
        raise InputError("--workers takes a number from 1 to 256")
    only, host = options.only, str(options.host)
    startup.open_database(DATABASE_SECONDS if only else 0)
    from django.conf import settings
    from django.urls import reverse

    from kinesphere.supervisor import Supervisor, free_port
    from labs import logs
    from labs.accounts import first_owner_link

    logs.take_over()
    outcome = Outcome({"service": only} if only else {}, f"Kinesphere's {only} service is running")
    with Supervisor(sweeps=only in (None, "sweep"), raters_first=True) as supervisor:
        if only in (None, "web"):
            local = supervisor.start_web(free_port(options.port, host, PORT_SECONDS), host)
            outcome.data["url"] = url = settings.PUBLIC_URL or local
            outcome.text = f"Kinesphere is at {url}/, with its data in {settings.HOME}"
        if only not in ("web", "sweep"):
            supervisor.start_workers(only, options.workers)
        # A service's output is a log, where no key belongs.
        if not only and (secret := first_owner_link()):
            outcome.data["owner_link"] = link = url + reverse("link", args=[secret])
            outcome.text += f"\nCreate the owner's account with this one-time link:\n  {link}"
        supervisor.tend()
        outcome.show(options.json)
        supervisor.run_until_stopped()
    return outcome
