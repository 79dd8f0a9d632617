"""Track Row Column markers, from Motion Analysis and OpenSim: a header, then a row a frame."""

from itertools import islice

import numpy as np

from corpus.motion.capture import METRES, Capture, points
from corpus.motion.formats.cells import Row, evenly, numbers, split
from corpus.motion.formats.scanning import miscount, number
from corpus.motion.limits import MAX_JOINTS, check_count
from corpus.motion.model import MotionError


def read(data: bytes) -> Capture:
    rows = split(data, "\t" if b"\t" in data[:4096] else " ")
    facts: dict[str, str] = {}
    keys: list[str] = []
    names: list[str] = []
    for _, row in islice(rows, 20):
        cells = [cell.strip() for cell in row if cell.strip()]
        if cells[0].lower().startswith("frame"):
            names = cells[2:]
            break
        facts |= zip(keys, cells, strict=False)
        keys = [cell.lower() for cell in cells]
    if not names or "datarate" not in facts:
        raise MotionError("this is not a whole TRC file: it lacks DataRate or the Frame# line")
    check_count(len(names), MAX_JOINTS, "markers")
    rate = number(facts["datarate"], "DataRate")
    width = 2 + 3 * len(names)

    def frame(row: Row) -> Row:
        """Unnamed markers may follow the named ones."""
        return row[0], row[1][:width]

    values, counts, numbered, notes = numbers(map(frame, rows), range(2, width), 0, width)
    notes += miscount(
        number(facts["numframes"], "NumFrames") if "numframes" in facts else None, len(values)
    )
    # The times are often rounded; the frame numbers show where rows were dropped.
    steps = np.diff(counts)
    if rate > 0 and len(steps) and steps.min() == 1 and steps.max() > 1:
        values, rate, resampled = evenly(values, counts / rate, numbered)
        notes += resampled
    unit = METRES.get(facts.get("units", "").lower())
    return points(names, values.reshape(-1, len(names), 3), rate, unit=unit, up=1, notes=notes)
