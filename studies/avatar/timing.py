"""Resampling and smoothing along the time axis."""

import math
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from corpus.motion.model import Motion
from studies.avatar.geometry import Array, basis


def frames_at(motion: Motion, rate: float) -> int:
    return max(1, round(motion.duration * rate))


def resample(motion: Motion, rate: float) -> Motion:
    """The motion at another rate, without the tremor that the new rate would alias."""
    if math.isclose(motion.rate, rate, rel_tol=1e-3) and frames_at(motion, rate) == motion.frames:
        return replace(motion, rate=rate)
    step = motion.rate / rate
    times = np.arange(frames_at(motion, rate)) * step
    # A Lanczos kernel of two lobes, as wide as the slower of the two rates needs.
    width = max(step, 1.0)
    reach = math.ceil(2 * width)
    taps = times.astype(int)[:, None] + np.arange(1 - reach, reach + 1)
    offsets = (taps - times[:, None]) / width
    weights = np.sinc(offsets) * np.sinc(offsets / 2) * (np.abs(offsets) < 2)
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    taps = taps.clip(0, motion.frames - 1)

    def filtered(values: Array) -> Array:
        flat = values.reshape(motion.frames, -1)
        blocks = (slice(start, start + 64) for start in range(0, len(times), 64))
        result = np.concatenate([weights[block, None] @ flat[taps[block]] for block in blocks])
        return result.reshape(-1, *values.shape[1:])

    turned = filtered(motion.orientations)
    return replace(
        motion,
        positions=filtered(motion.positions).astype(np.float32),
        orientations=basis(turned[..., 1], turned[..., 0]).astype(np.float32),
        measured=motion.measured[taps[:, reach - 1]],
        rate=rate,
    )


def smooth(values: Array, sigma: float) -> Array:
    """A line fitted around each frame under a Gaussian of `sigma` frames.

    Unlike an average, it does not fall behind a steady movement at either end of the clip.
    """
    frames = len(values)
    reach = min(math.ceil(3.5 * sigma), frames - 1)
    lags = np.arange(-reach, reach + 1.0)
    bell = np.exp(-0.5 * (lags / sigma) ** 2)

    def weighted(series: Array, power: int) -> Array:
        return np.correlate(series, bell * lags**power, "full")[reach : reach + frames]

    s0, s1, s2 = (weighted(np.ones(frames), power) for power in range(3))
    s2 = s2 + 1e-9
    columns = [
        (s2 * weighted(column, 0) - s1 * weighted(column, 1)) / (s0 * s2 - s1 * s1)
        for column in values.reshape(frames, -1).T
    ]
    return np.stack(columns, axis=-1).reshape(values.shape)


def running_max(values: Array, reach: float) -> Array:
    """The greatest value of a series within `reach` frames of each frame."""
    side = round(reach)
    padded = values[np.arange(-side, len(values) + side).clip(0, len(values) - 1)]
    greatest: Array = sliding_window_view(padded, 2 * side + 1).max(axis=-1)
    return greatest


def envelope(values: Array, reach: float) -> Array:
    """A smooth curve over the peaks of a series, which rises `reach` frames or so ahead of each."""
    return smooth(running_max(values, reach), reach / 2.5)
