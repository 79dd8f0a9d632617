"""The web server."""

from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

# Each can hold a database connection, and each slow download holds one of them.
WEB_THREADS = 32


def serve(host: str, port: int) -> None:
    Server(
        "kinesphere.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=WEB_THREADS,
        backpressure=1024,
        log_level=LogLevels.error,
        workers_kill_timeout=1,
    ).serve()
