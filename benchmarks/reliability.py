"""Per-clip Cronbach's alpha beside a pingouin loop, and how the whole report scales."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pingouin

from analysis.perception.agreement import cronbach_by_clip
from analysis.reports.building import write_folder
from analysis.reports.perception import Basis, perception_report
from benchmarks.known_effects import CUES, EMOTIONS, Crowd


def _seconds(work: Callable[[], object], times: int = 1) -> float:
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def _report(crowd: Crowd) -> tuple[float, float]:
    """The seconds and peak megabytes of the statistics."""
    ratings = crowd.emilya()
    seconds = _seconds(lambda: perception_report(Basis(ratings), ""), 2)
    tracemalloc.start()
    perception_report(Basis(ratings), "")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def run() -> dict[str, Any]:
    crowd = Crowd()
    ratings = crowd.emilya()
    frame, tasks = ratings.frame, (EMOTIONS, CUES)

    def ours() -> list[Any]:
        return [cronbach_by_clip(frame[task], frame["clip"]) for task in tasks]

    def theirs() -> list[Any]:
        by_clip = (frame.groupby("clip")[task] for task in tasks)
        return [[pingouin.cronbach_alpha(rows.T)[0] for _, rows in each] for each in by_clip]

    np.testing.assert_allclose(ours(), theirs())
    small, large = _report(crowd), _report(replace(crowd, takes=10 * crowd.takes))
    report = perception_report(Basis(ratings), "")
    with TemporaryDirectory() as folder:
        files = _seconds(lambda: write_folder(report, Path(folder)))
    return {
        "ratings": len(frame),
        "vs_pingouin": round(_seconds(theirs, 2) / _seconds(ours, 5), 1),
        "statistics_seconds": round(small[0], 2),
        "files_seconds": round(files, 2),
        "peak_megabytes": round(small[1]),
        "time_at_10x": round(large[0] / small[0], 1),
        "memory_at_10x": round(large[1] / small[1], 1),
    }
