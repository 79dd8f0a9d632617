"""Vectors and frames, over any number of leading axes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of floats, in single or double precision

UP = np.array([0.0, 1.0, 0.0])


def dot(a: Array, b: Array) -> Array:
    product: Array = np.einsum("...i,...i->...", a, b)
    return product


def length(vectors: Array) -> Array:
    lengths: Array = np.sqrt(dot(vectors, vectors))
    return lengths


def unit(vectors: Array) -> Array:
    """Directions. A vector of no length points up, so that a collapsed bone can still be drawn."""
    nudged = vectors + 1e-12 * UP
    directions: Array = nudged / length(nudged)[..., None]
    return directions


def across(vectors: Array, axis: Array) -> Array:
    """The part of `vectors` that is at right angles to the unit vectors `axis`."""
    rest: Array = vectors - dot(vectors, axis)[..., None] * axis
    return rest


def basis(up: Array, left: Array) -> Array:
    """Rotations whose Y axis is along `up` and whose X axis is as near to `left` as it can be."""
    y = unit(up)
    # The nudge settles the case where `left` lies along `up`.
    x = unit(across(left + np.array([1e-6, 2e-6, 3e-6]), y))
    return np.stack([x, y, np.cross(x, y)], axis=-1)


def rotate(rotations: Array, vectors: Array) -> Array:
    rotated: Array = np.einsum("...ij,...j->...i", rotations, vectors)
    return rotated


def yaw(angles: Array | float) -> Array:
    """Rotations about the vertical that turn +Z towards +X, by radians."""
    result = np.zeros((*np.shape(angles), 3, 3))
    result[..., 0, 0] = result[..., 2, 2] = np.cos(angles)
    result[..., 0, 2] = np.sin(angles)
    result[..., 2, 0] = -result[..., 0, 2]
    result[..., 1, 1] = 1
    return result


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
