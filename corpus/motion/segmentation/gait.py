"""Steps, the bouts of walking that they form, and gait cycles (Bernhardt 4.3.3)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.signal import find_peaks

from corpus.motion.model import Joint, Motion, MotionError
from corpus.motion.segmentation.spans import Span, runs
from corpus.motion.segmentation.track import Array, Track, standardise

ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_NEEDED = [Joint.LEFT_HIP, Joint.RIGHT_HIP, *ANKLES]

_SMALLEST_STEP = 0.15  # leg lengths by which the feet must change places
_STEPPING = 0.25  # leg lengths a second of one foot against the other
_UPRIGHT = 0.65  # leg lengths from the lower ankle up to the pelvis; sitting gives about 0.5
_LONGEST_HALT = 0.7  # seconds on both feet within one bout; slow, sad walkers take 0.4
_LONGEST_STEP = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Bout:
    """Walking or running without a halt, in frames of a track."""

    start: int
    stop: int
    steps: NDArray[np.intp]  # where the feet are furthest apart, which is as a heel lands
    left: NDArray[np.bool_]  # for each step, whether it is the left foot's


def with_legs(motion: Motion) -> Iterator[Track]:
    """The stretches of a motion in which hips and ankles were measured."""
    track = standardise(motion)
    known = track.known(_NEEDED)
    if not known.any():
        raise MotionError("The hips and ankles were not measured, so steps cannot be found.")
    return (track.cut(*run) for run in runs(known) if run[1] - run[0] > 2)


def bouts(track: Track) -> list[Bout]:
    left, right = track.positions[:, ANKLES].swapaxes(0, 1)
    height = track.positions[:, Joint.PELVIS, 1] - np.minimum(left[:, 1], right[:, 1])
    stepping = (track.speed(left - right) > _STEPPING) & (height > _UPRIGHT)
    apart = track.smooth(track.as_faced(left - right)[:, ::2])
    bridge = _LONGEST_HALT * track.rate
    found = []
    for start, stop in runs(stepping, bridge):
        start = 0 if start < bridge / 2 else start
        stop = len(track) if len(track) - stop < bridge / 2 else stop
        steps, lefts = _steps(apart[start:stop], track.rate)
        if len(steps):
            found.append(Bout(start, stop, start + steps, lefts))
    return found


def _steps(apart: Array, rate: float) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Extremes of the first principal component of where one foot is from the other."""
    centred = apart - apart.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    # The left foot leads when it is in front or, in a sidestep, far to the left.
    swing = centred @ axis * np.sign(axis[np.abs(axis).argmax()])
    window = max(2 * _LONGEST_STEP * rate, 3)
    lefts, rights = (
        find_peaks(side * swing, prominence=_SMALLEST_STEP, wlen=window)[0] for side in (1, -1)
    )
    steps = np.concatenate([lefts, rights])
    order = steps.argsort()
    return steps[order], order < len(lefts)


def usual(durations: Array) -> Array:
    """For each duration, the median of those around it."""
    medians: Array = median_filter(durations, size=7, mode="mirror")
    return medians


def cycles(motion: Motion) -> list[Span]:
    """Each whole stride, from one landing of the left foot to the next."""
    spans = []
    for track in with_legs(motion):
        for bout in bouts(track):
            lefts = np.flatnonzero(bout.left)
            frames = bout.steps[lefts]
            strides = np.diff(frames) / track.rate
            # A much longer one holds a hesitation, or a step too small to be seen.
            whole = (np.diff(lefts) == 2) & (strides < 1.6 * usual(strides))
            spans += [
                Span(track.seconds(start), track.seconds(stop), "gait cycle")
                for start, stop in zip(frames[:-1][whole], frames[1:][whole], strict=True)
            ]
    return spans
