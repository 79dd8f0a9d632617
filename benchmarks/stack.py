"""An installation under load, run by the commands that a deployment runs."""

import os
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar
from urllib.request import ProxyHandler, build_opener

from benchmarks.services import Service, free_port, postgres_server, redis_server
from kinesphere import startup

Result = TypeVar("Result")


@dataclass(frozen=True)
class Stack:
    url: str
    services: dict[str, Service]


def _answers(url: str) -> bool:
    with suppress(OSError), build_opener(ProxyHandler({})).open(f"{url}/healthz", timeout=5):
        return True
    return False


@contextmanager
def running(folder: Path, production: bool) -> Iterator[Stack]:
    """Everything stored lies in `folder`. This process is set up to use the same database."""
    port, services = free_port(), dict[str, Service]()
    url, serve = f"http://127.0.0.1:{port}", [Path(sys.executable).with_name("kinesphere"), "serve"]
    os.environ.update(KINESPHERE_HOME=str(folder / "home"), KINESPHERE_URL="")
    os.environ.update(DATABASE_URL="", REDIS_URL="")
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))  # a socket for each rater
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the services end too
    with ExitStack() as started:
        if production:
            folder.chmod(0o711)
            services["postgres"] = started.enter_context(postgres_server(folder))
            services["redis"] = started.enter_context(redis_server())
            os.environ.update(
                DATABASE_URL=services["postgres"].url, REDIS_URL=services["redis"].url
            )
        startup.open_database()
        for role in ("render", "analysis", "sweep") if production else ():
            services[role] = started.enter_context(Service([*serve, "--only", role]))
        web = [*serve, "--port", port, *(["--only", "web"] * production)]
        services["web"] = started.enter_context(Service(web, url, lambda: _answers(url)))
        yield Stack(url, services)


def apart(measure: Callable[..., Result], *arguments: Any) -> Result:
    """In a process of its own, since one process can be set up for only one database."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()
