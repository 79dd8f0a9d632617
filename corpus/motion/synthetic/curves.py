"""Smooth curves over time, from which every movement is put together."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from corpus.motion.rotations import Array

# A start and a duration in seconds, and the value to arrive at.
Move = tuple[float, float, ArrayLike]


def ramp(x: Array) -> Array:
    """From 0 to 1 as `x` goes from 0 to 1, level at both ends."""
    x = np.minimum(np.maximum(x, 0.0), 1.0)
    return x * x * (3 - 2 * x)


def ease(x: Array) -> Array:
    """The minimum-jerk ramp, which is how people reach for things."""
    x = np.minimum(np.maximum(x, 0.0), 1.0)
    return x * x * x * (10 + x * (6 * x - 15))


def track(times: Array, *moves: Move) -> Array:
    """A curve that starts at zero and eases to each value in turn. Moves that overlap blend."""
    curve, last = np.zeros(1), np.zeros(1)
    for start, duration, value in moves:
        curve = curve + ease((times - start) / duration) * (np.asarray(value) - last)
        last = np.asarray(value)
    return curve


def through(x: Array, keys: Iterable[tuple[float, float]]) -> Array:
    """A curve through (x, value) keys, level at each key and beyond the ends."""
    knots, values = np.array(list(keys), dtype=np.float64).T
    whole, part = np.divmod(np.interp(x, knots, np.arange(len(knots))), 1)
    curve: Array = np.interp(whole + ramp(part), np.arange(len(knots)), values)
    return curve


def wander(times: Array, rng: np.random.Generator, hertz: float, count: int = 1) -> Array:
    """`count` curves of smooth noise near a frequency, with a standard deviation of one."""
    waves = 4
    speed = 2 * np.pi * hertz * rng.uniform(0.4, 1.6, (waves, count, 1))
    phase = rng.uniform(0, 2 * np.pi, (waves, count, 1))
    noise: Array = np.sin(speed * times + phase).sum(axis=0) * np.sqrt(2 / waves)
    return noise


def smooth_under(values: Array, frames: float) -> Array:
    """A curve that is smooth over `frames` either way, and keeps below the dips of `values`."""
    reach = int(frames) + 1
    offsets = np.arange(-reach, reach + 1) / frames
    around = sliding_window_view(np.pad(values, 2 * reach, mode="edge"), 2 * reach + 1)
    lowest = around[:, np.abs(offsets) <= 0.4].min(axis=1)
    kernel = 1 + np.cos(np.pi * np.clip(offsets, -1, 1))
    return np.convolve(lowest, kernel / kernel.sum(), mode="valid")


def soft_min(a: Array, b: Array | float, width: float) -> Array:
    """Never more than either, without a corner where they cross."""
    lower: Array = -width * np.logaddexp(-a / width, -b / width)
    return lower
