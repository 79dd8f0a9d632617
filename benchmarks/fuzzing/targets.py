"""Each target, with its share of the time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.fuzzing import documents, motions, sheets
from benchmarks.fuzzing.target import Target

TARGETS: dict[str, tuple[Callable[[Path], Target], int]] = {
    "bvh": (partial(motions.target, ".bvh"), 6),
    "amc": (partial(motions.target, ".amc"), 3),
    "c3d": (partial(motions.target, ".c3d"), 3),
    "csm": (partial(motions.target, ".csm"), 2),
    "mvnx": (partial(motions.target, ".mvnx"), 3),
    "ptd": (partial(motions.target, ".ptd"), 2),
    "trc": (partial(motions.target, ".trc"), 3),
    "table": (partial(motions.target, ".csv"), 4),
    "design": (documents.design, 1),
    "answers": (documents.answers, 1),
    "timecode": (documents.timecode, 1),
    "pattern": (documents.pattern, 1),
    "archive": (documents.archive, 2),
    "labels": (sheets.labels, 2),
    "ranges": (sheets.ranges, 2),
    "ratings": (sheets.ratings, 3),
    "workbook": (sheets.workbook, 1),
}
