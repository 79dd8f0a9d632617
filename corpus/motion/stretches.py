"""Stretches of consecutive frames."""

import numpy as np
from numpy.typing import NDArray


def stretches(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The start and stop (stretches, 2) of each run of true values."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
