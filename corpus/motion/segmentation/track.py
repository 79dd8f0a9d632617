"""A motion on a standard clock and in its own leg lengths, so that thresholds suit any take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from corpus.motion.model import Joint, Motion, MotionError

Array = NDArray[np.floating]

_RATE = 60.0
_SMOOTHING = 0.03  # seconds: takes out marker noise and leaves a quick knock
_LEGS = np.array(
    [
        [Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE],
        [Joint.RIGHT_HIP, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE],
    ]
)


@dataclass(frozen=True, eq=False)
class Track:
    positions: Array  # (frames, joints, 3), in leg lengths
    measured: NDArray[np.bool_]  # (frames, joints)
    rate: float
    start: float  # seconds into the motion
    end: float

    def __len__(self) -> int:
        return len(self.positions)

    def seconds(self, frame: float) -> float:
        """When a frame begins, within the motion."""
        return self.end if frame >= len(self) else self.start + max(float(frame), 0) / self.rate

    def cut(self, start: int, stop: int) -> Self:
        return replace(
            self,
            positions=self.positions[start:stop],
            measured=self.measured[start:stop],
            start=self.seconds(start),
            end=self.seconds(stop),
        )

    def known(self, joints: Sequence[Joint]) -> NDArray[np.bool_]:
        """The frames in which all these joints were measured."""
        return np.asarray(self.measured[:, joints].all(axis=1))

    def smooth(self, values: Array) -> Array:
        smoothed: Array = gaussian_filter1d(values, _SMOOTHING * self.rate, axis=0, mode="nearest")
        return smoothed

    def speed(self, points: Array) -> Array:
        """Leg lengths a second, for points whose first axis is frames and whose last is space."""
        if len(points) < 2:
            return np.zeros(points.shape[:-1])
        speed: Array = np.linalg.norm(self.smooth(np.gradient(points, axis=0)), axis=-1) * self.rate
        return speed

    def yaw(self, left: Joint, right: Joint) -> Array:
        """Radians to the left that the line through two joints faces, counting whole turns."""
        across = (self.positions[:, left] - self.positions[:, right]).astype(np.float64)
        return np.unwrap(np.arctan2(-across[:, 2], across[:, 0]))

    def as_faced(self, vectors: Array) -> Array:
        """Vectors (frames, 3) as left, up and forward of the hips."""
        yaw = self.yaw(Joint.LEFT_HIP, Joint.RIGHT_HIP)
        cos, sin = np.cos(yaw), np.sin(yaw)
        x, y, z = vectors.T
        return np.stack([cos * x - sin * z, y, sin * x + cos * z], axis=-1, dtype=np.float32)


def standardise(motion: Motion) -> Track:
    if motion.frames == 0:
        raise MotionError("The motion has no frames.")
    legs = motion.positions[:: max(motion.frames // 200, 1), _LEGS]
    leg = float(np.median(np.linalg.norm(np.diff(legs, axis=2), axis=-1).sum(axis=2)))
    if leg <= 0:
        raise MotionError("The body's legs have no length, so its size is unknown.")
    # A very slow recording is not blown up to the full rate.
    rate = min(_RATE, 4 * motion.rate)
    frames = int((motion.frames - 1) * rate / motion.rate + 1e-3) + 1
    at = np.minimum(np.arange(frames) * (motion.rate / rate), motion.frames - 1)
    before, after = np.floor(at).astype(int), np.ceil(at).astype(int)
    positions = motion.positions[after] - motion.positions[before]
    positions *= (at - before).astype(np.float32)[:, None, None]
    positions += motion.positions[before]
    positions /= leg
    measured = motion.measured[before] & motion.measured[after]
    return Track(positions, measured, rate, 0.0, motion.duration)
