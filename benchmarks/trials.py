"""Storing trials through the real endpoints, against oTree 6's live pages, on PostgreSQL."""

import asyncio
import secrets
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from benchmarks import trials_otree
from benchmarks.stack import running

if TYPE_CHECKING:
    from studies.models import Pool

RATERS, AT_ONCE = 300, 50
ARRIVALS = 200


def _allocation_ms(*pools: "Pool") -> list[float]:
    """For one trial, in each pool. They take turns, so that all meet the same machine."""
    from studies import taking

    seconds: list[list[float]] = [[] for _ in pools]
    for _ in range(ARRIVALS):
        for pool, own in zip(pools, seconds, strict=True):
            start = time.perf_counter()
            participant = taking.enrol(pool, secrets.token_urlsafe(16))
            own.append((time.perf_counter() - start) / participant.trials.count())
    return [1000 * median(own) for own in seconds]


def run() -> dict[str, float]:
    with TemporaryDirectory() as folder, running(Path(folder), production=True) as stack:
        from benchmarks import emilya
        from benchmarks.raters import Crowd, milliseconds, some_answers

        corpus = emilya.made_up_corpus(10 * emilya.CLIPS)
        large, small, rated = (
            emilya.launched(corpus, times * emilya.CLIPS, emilya.THUMBNAIL).pools.get()
            for times in (10, 1, 1)
        )
        asyncio.run(Crowd(small, stack.url, videos=False).take(AT_ONCE, AT_ONCE))  # warms it up
        crowd = Crowd(rated, stack.url, videos=False)
        seconds = asyncio.run(crowd.take(RATERS, AT_ONCE))
        assert not crowd.errors and not any(crowd.audit().values()), crowd.errors
        allocation, at_ten_times = _allocation_ms(small, large)
    ours, answers = crowd.seconds["trial"], some_answers(rated)
    their_seconds, theirs = trials_otree.measure(RATERS, AT_ONCE, len(ours) // RATERS, answers)
    rate, their_rate = len(ours) / seconds, len(theirs) / their_seconds
    return {
        "trials_a_second": round(rate),
        "otree_trials_a_second": round(their_rate),
        "vs_otree": round(rate / their_rate, 2),
        "median_ms": milliseconds(ours, 50),
        "otree_median_ms": milliseconds(theirs, 50),
        "p99_ms": milliseconds(ours, 99),
        "otree_p99_ms": milliseconds(theirs, 99),
        "p99_vs_otree": round(milliseconds(ours, 99) / milliseconds(theirs, 99), 2),
        "allocation_ms": round(allocation, 3),
        "allocation_at_ten_times": round(at_ten_times / allocation, 2),
    }
