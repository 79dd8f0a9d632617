"""The web server."""

from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

from kinesphere.cores import cores

MOST_PROCESSES = 4
# In all. Each can hold a database connection and, with no proxy in front, a slow download.
THREADS = 64
# For each process. More wait to be accepted.
CONNECTIONS = 4096


def serve(host: str, port: int) -> None:
    processes = min(cores(), MOST_PROCESSES)
    Server(
        "kinesphere.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS // processes,
        backlog=CONNECTIONS,
        backpressure=CONNECTIONS,
        log_level=LogLevels.error,
        workers_kill_timeout=1,
    ).serve()
