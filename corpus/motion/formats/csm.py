"""Character Studio markers: `$` sections, then rows of a frame number and each marker's place."""

import re

from corpus.motion.capture import Capture, assumed_rate, points
from corpus.motion.formats.scanning import narrow, number, rows
from corpus.motion.limits import MAX_HEADER_BYTES
from corpus.motion.model import MotionError

_POINTS = re.compile(rb"\$points", re.I)
_USUAL_RATE = 60
_DROPOUT = b"DROPOUT"


def read(data: bytes) -> Capture:
    data = narrow(data)
    start = _POINTS.search(data, 0, MAX_HEADER_BYTES)
    header = data[: start.start() if start else 0].decode(errors="replace")
    sections = {
        words[0].lower(): words[1:] for text in header.split("$")[1:] if (words := text.split())
    }
    names = sections.get("order")
    if not start or not names:
        raise MotionError("this is not a whole CSM file: it lacks $Order or $Points")
    width = 1 + 3 * len(names)
    # Some writers put one word for a hidden marker, and others one for each coordinate.
    if (first := data.find(_DROPOUT, start.end())) >= 0:
        begin = max(data.rfind(b"\n", 0, first), data.rfind(b"\r", 0, first)) + 1
        if len(data[begin : begin + MAX_HEADER_BYTES].splitlines()[0].split()) < width:
            data = data[: start.end()] + data[start.end() :].replace(_DROPOUT, b"nan nan nan")
    values, notes = rows(data, start.end(), width)
    if rate := sections.get("rate"):
        stated = number(rate[0], "$Rate")
    else:
        stated = _USUAL_RATE
        notes.append(assumed_rate(stated, "CSM files"))
    return points(names, values[:, 1:].reshape(-1, len(names), 3), stated, notes=notes)
