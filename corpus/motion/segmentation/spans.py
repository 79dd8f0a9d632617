"""Stretches of time, and of frames."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.motion.stretches import stretches


@dataclass(frozen=True)
class Span:
    start: float  # seconds
    end: float
    label: str


def runs(mask: NDArray[np.bool_], bridge: float = 0) -> list[tuple[int, int]]:
    """The start and stop of each true stretch. Gaps of up to `bridge` frames do not end one."""
    starts, stops = stretches(mask).T
    short = np.flatnonzero(starts[1:] - stops[:-1] <= bridge)
    starts, stops = np.delete(starts, short + 1), np.delete(stops, short)
    return list(zip(starts.tolist(), stops.tolist(), strict=True))
