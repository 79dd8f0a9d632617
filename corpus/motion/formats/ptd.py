"""The Glasgow corpus's point lights: a count of frames, then rows of 15 joints."""

import re
from dataclasses import replace

from corpus.motion.capture import Capture, assumed_rate, points
from corpus.motion.formats.scanning import narrow, rows
from corpus.motion.mapping.layout import ARM, LEG, both

# The file names nothing, so which side comes first is worked out from the movement.
_JOINTS = ("head", "neck", *both(*ARM), "pelvis", *both(*LEG))
_RATE = 60
_COUNT = re.compile(rb"\s{0,99}(\d{1,9})[ \t]{0,99}[\r\n]")


def read(data: bytes) -> Capture:
    data = narrow(data)
    count = _COUNT.match(data)
    start, stated = (count.end(), int(count[1])) if count else (0, None)
    values, notes = rows(data, start, 3 * len(_JOINTS), stated)
    notes.append(assumed_rate(_RATE, "the Glasgow corpus"))
    capture = points(_JOINTS, values.reshape(-1, len(_JOINTS), 3), _RATE, notes=notes)
    return replace(capture, sided=False)
