"""A signed-in client of a running server, with a stopwatch."""

import json
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from benchmarks.services import Service

API = "/api/v1/"
PATIENCE = 900  # seconds


@dataclass
class Timing:
    kind: str
    name: str
    seconds: float = 0
    again: float | None = None
    cpu: float = 0

    @property
    def settled(self) -> float:
        return self.seconds if self.again is None else self.again


@dataclass
class Site:
    web: Service
    folder: Path  # for scratch files
    ways: dict[str, Any]  # from `benchmarks.large.installation.fill`
    timings: list[Timing] = field(default_factory=list)

    @cached_property
    def _cookie(self) -> str:
        from django.test import Client

        from labs.models import User

        (browser := Client()).force_login(User.objects.get(email=self.ways["email"]))
        return "; ".join(f"{name}={each.value}" for name, each in browser.cookies.items())

    def send(
        self, method: str, address: str, body: bytes | None = None
    ) -> tuple[HTTPResponse, bytes]:
        address, headers = address.removeprefix(self.web.url), {"Cookie": self._cookie}
        if address.startswith(API):
            headers = {"Authorization": f"Bearer {self.ways['token']}"}
            headers["Content-Type"] = "application/json"
        connection = HTTPConnection(urlsplit(self.web.url).netloc, timeout=PATIENCE)
        try:
            connection.request(method, address, body, headers)
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def call(self, method: str, address: str, /, **given: Any) -> Any:
        address = address if address.startswith("http") else API + address
        response, body = self.send(method, address, json.dumps(given).encode() if given else None)
        if response.status >= 300:
            raise RuntimeError(f"{method} {address}: {response.status} {body[:500]!r}")
        return json.loads(body or "null")

    def wait(self, job: dict[str, Any]) -> None:
        """Reads the database, since asking the server would count as its work."""
        from labs.models import Job

        row, deadline = Job.objects.filter(pk=job["id"]), time.monotonic() + PATIENCE
        while row.filter(state__in=Job.OPEN).exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        if (ended := row.get()).state != Job.State.DONE:
            raise RuntimeError(f"{ended.title}: {ended.state} {ended.error}")

    @staticmethod
    def _cpu(family: list[psutil.Process]) -> float:
        total = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        for each in family:
            with suppress(psutil.NoSuchProcess):
                total += sum(each.cpu_times()[:2])
        return total

    @contextmanager
    def timed(self, kind: str, name: str) -> Iterator[Timing]:
        timing, family = Timing(kind, name), self.web.family()
        cpu, start = self._cpu(family), time.perf_counter()
        yield timing
        timing.seconds, timing.cpu = time.perf_counter() - start, self._cpu(family) - cpu
        self.timings.append(timing)

    def again(self, timing: Timing, deed: Callable[[], object]) -> None:
        with self.timed(timing.kind, timing.name) as second:
            deed()
        timing.again, timing.cpu = second.seconds, self.timings.pop().cpu
