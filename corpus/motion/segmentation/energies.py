"""How much the body moves at each moment."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import minimum_filter1d

from corpus.motion.model import Joint, Motion
from corpus.motion.segmentation.track import standardise

_GUARD = 0.15  # seconds beside a gap, where smoothing would still feel the stand-in


def energy(motion: Motion) -> NDArray[np.float32]:
    """The mean squared speed of the measured joints at each frame (Bernhardt, equation 4.8).

    Speeds are leg lengths a second. A frame in which nothing was measured has no energy.
    """
    track = standardise(motion)
    total, count = np.zeros(len(track)), np.zeros(len(track))
    for joint in Joint:
        known = minimum_filter1d(track.measured[:, joint], 2 * round(_GUARD * track.rate) + 1)
        total += known * track.speed(track.positions[:, joint]) ** 2
        count += known
    at = np.arange(motion.frames) * (track.rate / motion.rate)
    return np.asarray(
        np.interp(at, np.arange(len(track)), total / np.maximum(count, 1)), np.float32
    )
