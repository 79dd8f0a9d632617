"""Every page, REST address and command, and the main changes and jobs, on two installations.

The server is `kinesphere serve` on SQLite. A request is timed at its first asking, which may load
libraries or write a file, and again. CPU seconds are the server's and its workers', or a command's.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.interfaces.timing import Site, Timing
from benchmarks.large import CLIPS, RATINGS, STIMULI
from benchmarks.stack import apart, running

SIZES = {"small": (336, 96, 2304), "large": (CLIPS, STIMULI, RATINGS)}
KINDS = ("page", "rest", "download", "change", "job", "command")
SLOWEST = 20  # of each kind


def _measure(size: str) -> tuple[list[Timing], list[str]]:
    with TemporaryDirectory() as name, running(Path(name), production=False) as stack:
        from benchmarks.interfaces import changes, commands, reading
        from benchmarks.large.installation import fill

        site = Site(stack.services["web"], Path(name), fill(*SIZES[size]))
        changes.make(site)
        missed = reading.read_all(site)
        missed += commands.run_all(site, alone_too=size == "small")
        return site.timings, missed


def _print(kind: str, small: dict[str, Timing], large: dict[str, Timing]) -> None:
    def cells(found: Timing | None) -> str:
        if found is None:
            return " " * 24
        again = "" if found.again is None else f"{found.again:.3f}"
        return f"{found.seconds:9.3f}{again:>8}{found.cpu:7.2f}"

    print(f"\n{kind:58}" + "".join(f"{size:>9}{'again':>8}{'CPU':>7}" for size in SIZES))
    every = [each for each in (small | large).values() if each.kind == kind]
    for each in sorted(every, key=lambda each: -each.settled)[:SLOWEST]:
        print(f"{each.name[:58]:58}{cells(small.get(each.name))}{cells(large.get(each.name))}")


def run() -> dict[str, Any]:
    start, found, figures = time.perf_counter(), [], dict[str, Any]()
    for size in SIZES:
        timings, missed = apart(_measure, size)
        print(f"Not timed on the {size} installation: {', '.join(missed) or 'nothing'}", flush=True)
        found.append({each.name: each for each in timings})
        figures[size] = {"not_timed": len(missed)}
        for kind in KINDS:
            own = sorted((each.settled, each.name) for each in timings if each.kind == kind)
            figures[size][kind] = {
                "count": len(own),
                "median_seconds": round(own[len(own) // 2][0], 3),
                "most_seconds": round(own[-1][0], 3),
                "slowest": own[-1][1],
            }
    for kind in KINDS:
        _print(kind, *found)
    return {**figures, "seconds": round(time.perf_counter() - start)}
