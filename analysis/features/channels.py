"""Bernhardt's channels, and their statistics over windows, actions and primitives (3.4, 5.2).

Lengths are arm lengths in the frame of the hips. Derivatives are per second and not squared.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_erosion

from analysis.features.bernhardt import BERNHARDT, BLOCK, CHANNELS, JOINTS, SIDES
from analysis.features.geometry import Floats
from corpus.motion.model import Joint, Motion, MotionError
from corpus.motion.segmentation.spans import runs
from corpus.motion.segmentation.track import Array, standardise

_MOSTLY = 0.8  # of a stretch's frames must be measured
_GUARD = 0.2  # seconds beside a gap, where a third derivative still feels the stand-in
_NOISE = 0.05  # of the usual peak of energy: the thesis's tau_0
_FEWEST = 3  # frames of a stretch
_ARMS = [[Joint[f"{s}_{j}".upper()] for j in ("shoulder", "elbow", "wrist")] for s in SIDES]
_SPEEDS = [at for at, (_, what) in enumerate(CHANNELS) if what == "speed"]
_LAGS = [[CHANNELS.index((f"{s} {j}", "speed")) for j in ("elbow", "wrist")] for s in SIDES]
# Table 3.3: the median and deviation of the wrists' places and speeds, and of the head's.
_EXPLORED = [
    at
    for at, (joint, what) in enumerate(CHANNELS)
    if joint.endswith(("wrist", "head")) and what not in ("acceleration", "jerk")
]


@dataclass(frozen=True, eq=False)
class Channels:
    values: Floats  # (frames, channels); NaN where a joint was not measured
    rate: float

    @property
    def energy(self) -> Floats:
        return np.nan_to_num(self.values[:, -1])

    def describe(self, start: int, stop: int) -> Floats:
        """One stretch's `BLOCK` features."""
        own, energy = self.values[start:stop], self.energy[start:stop]
        if len(own) < _FEWEST:
            return np.full(BLOCK, np.nan)
        known = np.isfinite(own)
        usable = known.mean(axis=0) >= _MOSTLY
        own = np.where(usable, own, 0)
        median = np.median if known[:, usable].all() else np.nanmedian
        taken = [median(own, axis=0), *(f(own, axis=0) for f in (np.nanstd, np.nanmin, np.nanmax))]
        peaks = np.where(usable, np.nanargmax(own, axis=0), np.nan)
        whole = [energy.mean(), threshold(energy)] if usable[-1] else [np.nan] * 2
        lags = [(peaks[wrist] - peaks[elbow]) / self.rate for elbow, wrist in _LAGS]
        return np.hstack([*np.where(usable, taken, np.nan), whole, len(own) / self.rate, lags])

    def row(self, edges: Sequence[int]) -> Floats:
        """The whole action's features, then those of the primitive between each two edges."""
        stretches = [(0, len(self.values)), *pairwise(edges)]
        return np.concatenate([self.describe(*stretch) for stretch in stretches])

    def windows(self, seconds: float = 1.0, step: float = 0.5) -> Floats:
        """(windows, 22): the features with which the thesis explores its data."""
        size, count = max(round(seconds * self.rate), 1), 2 * len(_EXPLORED)
        starts = range(0, len(self.values) - size + 1, max(round(step * self.rate), 1))
        slid = (self.values[at : at + size, _EXPLORED] for at in starts)
        return np.reshape([[np.median(w, axis=0), w.std(axis=0)] for w in slid], (-1, count))

    def thirds(self) -> list[int]:
        """Edges around the first stroke, the last, and all between: raise, knock and lower."""
        found, frames = strokes(self.energy), len(self.values)
        if len(found) >= 3 and np.diff(edges := [0, found[0][1], found[-1][0], frames]).min() > 2:
            return edges
        return [frames * third // 3 for third in range(4)]


def channels(motion: Motion) -> Channels:
    track = standardise(motion)
    bones = np.linalg.norm(np.diff(track.positions[:, _ARMS], axis=2), axis=-1)
    arm = float(np.median(bones.sum(axis=2))) or np.nan
    names = [f"{side}_{joint}".upper() for side in SIDES for joint in JOINTS]
    joints = [*(Joint[name] for name in names), Joint.HEAD]
    points = track.positions[:, joints] - track.positions[:, [Joint.PELVIS]]
    place = track.as_faced(points).swapaxes(0, 1).astype(np.float64) / arm
    place[:, len(JOINTS) : -1, 0] *= -1
    change: Array = place
    found = [change]
    for _ in range(3):
        change = track.smooth(np.gradient(change, axis=0)) if len(place) > 1 else change * np.nan
        change = change * track.rate
        found.append(np.linalg.norm(change, axis=-1, keepdims=True))
    values = np.concatenate(found, axis=-1)
    x, y, z = track.as_faced(track.positions[:, Joint.HEAD_TOP] - track.positions[:, Joint.NECK]).T
    values[:, -1, 1], values[:, -1, 2] = np.arctan2(z, y), np.arctan2(x, y)
    guard = np.ones((2 * round(_GUARD * track.rate) + 1, 1), bool)
    values[~binary_erosion(track.measured[:, joints], guard, border_value=1)] = np.nan
    flat = np.c_[values[:, :-1].reshape(len(values), -1), values[:, -1, 1:]]
    squares = flat[:, _SPEEDS] ** 2
    energy = np.where(np.isfinite(squares).any(axis=1), np.nansum(squares, axis=1), np.nan)
    return Channels(np.c_[flat, energy], track.rate)


def threshold(energy: Floats) -> float:
    """The level above the noise that cuts the energy into most strokes (equation 4.9)."""
    levels = np.percentile(energy, 95) * np.geomspace(_NOISE, 1, 24)
    above = energy > levels[:, None]
    return float(levels[((above[:, 1:] > above[:, :-1]).sum(axis=1) + above[:, 0]).argmax()])


def strokes(energy: Floats) -> list[tuple[int, int]]:
    """Stretches of high energy, widened to the minima on either side (4.3.1)."""
    dips = np.flatnonzero((energy[1:-1] <= energy[:-2]) & (energy[1:-1] <= energy[2:])) + 1
    dips = np.r_[0, dips, len(energy)]
    return [
        (int(dips[max(dips.searchsorted(start) - 1, 0)]), int(dips[dips.searchsorted(stop)]))
        for start, stop in runs(energy > threshold(energy))
    ]


def compute(motion: Motion) -> Floats:
    try:
        found = channels(motion)
    except MotionError:
        return np.full(len(BERNHARDT), np.nan)
    return found.row(found.thirds())


def by_frame(motion: Motion, channel: int) -> Floats:
    found = channels(motion)
    at = np.arange(motion.frames) * (found.rate / motion.rate)
    return np.asarray(np.interp(at, np.arange(len(found.values)), found.values[:, channel]))
