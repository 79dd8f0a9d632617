"""Request times. Each web process counts in memory, and shares its counts in a file."""

import fcntl
import itertools
import json
import threading
import time
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
SHARE_SECONDS = 1

# By route and the status's first digit: a count for each bound and for the rest, then the seconds.
Counts = dict[tuple[str, str], list[float]]


def _add(counts: Counts, file: Path) -> None:
    with suppress(FileNotFoundError, ValueError):  # a power cut may leave it empty
        for route, status, row in json.loads(file.read_bytes()):
            if len(row) == len(BOUNDS) + 2:
                before = counts.get((route, status), [0] * len(row))
                counts[route, status] = [a + b for a, b in zip(before, row, strict=True)]


def totals(folder: Path) -> Counts:
    """Of all web processes, living and dead."""
    counts: Counts = {}
    for file in folder.glob("*.json"):
        _add(counts, file)
    return counts


class Timed:
    """Times an application up to the start of its answer.

    A file mapped into memory would need no thread, but kills its process when the disk is full.
    """

    def __init__(self, application: WSGIApplication, folder: Path) -> None:
        self._application, self._folder = application, folder
        self._counts: Counts = {}
        self._counting, self._sharing = threading.Lock(), threading.Lock()
        self._changed = False
        self._slot: IO[str] | None = None
        self._earlier: Counts = {}
        self._sharer = threading.Thread(target=self._keep_sharing, daemon=True)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started, digit = time.perf_counter(), "5"

        def noting(status: str, *rest: Any) -> Any:
            nonlocal digit
            digit = status[0]
            return start_response(status, *rest)

        try:
            return self._application(environ, noting)
        finally:
            seconds = time.perf_counter() - started
            key = environ.get("kinesphere.route", "other"), digit
            with self._counting:
                if (row := self._counts.get(key)) is None:
                    if not self._counts:  # not sooner, or a fork would leave the thread behind
                        self._sharer.start()
                    row = self._counts[key] = [0] * (len(BOUNDS) + 2)
                row[bisect_left(BOUNDS, seconds)] += 1
                row[-1] += seconds
                self._changed = True

    def _take_slot(self) -> IO[str]:
        """Carry on a dead process's file, so that totals never fall and files do not pile up."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for number in itertools.count():
            slot = (self._folder / f"{number}.lock").open("a")
            with suppress(BlockingIOError):
                fcntl.flock(slot, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            slot.close()
        _add(self._earlier, Path(slot.name).with_suffix(".json"))
        return slot

    def share(self) -> None:
        with self._sharing, suppress(OSError):  # a full disk: the next request's turn tries again
            if not self._changed:
                return
            self._slot = self._slot or self._take_slot()
            with self._counting:
                counts, self._changed = {k: list(row) for k, row in self._counts.items()}, False
            for key, row in self._earlier.items():
                counts[key] = [
                    a + b for a, b in zip(row, counts.get(key, [0] * len(row)), strict=True)
                ]
            draft = Path(self._slot.name).with_suffix(".draft")
            draft.write_text(json.dumps([[*key, row] for key, row in counts.items()]))
            draft.replace(draft.with_suffix(".json"))

    def _keep_sharing(self) -> None:
        while True:
            time.sleep(SHARE_SECONDS)
            self.share()
