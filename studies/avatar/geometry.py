"""Vectors and frames, over any number of leading axes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.motion.rotations import about, across, cross, length

Array = NDArray[Any]  # of floats, in single or double precision

UP = np.array([0.0, 1.0, 0.0])


def unit(vectors: Array) -> Array:
    """Directions. A vector of no length points up, so that a collapsed bone can still be drawn."""
    nudged = vectors + 1e-12 * UP
    directions: Array = nudged / length(nudged)[..., None]
    return directions


def basis(up: Array, left: Array) -> Array:
    """Rotations whose Y axis is along `up` and whose X axis is as near to `left` as it can be."""
    y = unit(up)
    # The nudge settles the case where `left` lies along `up`.
    x = unit(across(left + np.array([1e-6, 2e-6, 3e-6]), y))
    return np.stack([x, y, cross(x, y)], axis=-1)


def rotate(rotations: Array, vectors: Array) -> Array:
    rotated: Array = np.einsum("...ij,...j->...i", rotations, vectors)
    return rotated


def yaw(angles: Array | float) -> Array:
    """Rotations about the vertical that turn +Z towards +X, by radians."""
    return about(1, np.degrees(angles))


def affine(linear: Array, origin: Array) -> Array:
    """4x4 matrices that apply `linear` and then move to `origin`."""
    result = np.zeros((*origin.shape[:-1], 4, 4))
    result[..., :3, :3] = linear
    result[..., :3, 3] = origin
    result[..., 3, 3] = 1
    return result


def ease(values: Array, start: float, end: float) -> Array:
    """0 up to `start`, 1 from `end` on, and a smooth step between. `end` may be the smaller."""
    share: Array = np.clip((values - start) / (end - start), 0, 1)
    step: Array = share * share * (3 - 2 * share)
    return step
