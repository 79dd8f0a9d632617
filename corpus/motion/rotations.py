"""Arithmetic on vectors and rotations, along the last axes of arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]

LEFT, UP, FORWARD = 0, 1, 2  # the columns of an orientation
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def dot(a: Array, b: Array) -> Array:
    product: Array = np.vecdot(a, b)
    return product


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, which spends longer on its arguments than on a short clip."""
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """A vector too short to have a direction becomes zero."""
    sizes = length(vectors)[..., None]
    return vectors / np.where(sizes > 1e-12, sizes, np.inf)


def across(vectors: Array, axis: Array) -> Array:
    """The part of `vectors` at right angles to the unit vector `axis`."""
    return vectors - dot(vectors, axis)[..., None] * axis


def nearest_axis(vector: Array) -> Array:
    """The one of +X, -X, +Y, -Y, +Z and -Z that lies closest."""
    axis = np.zeros(3)
    index = abs(vector).argmax()
    axis[index] = -1.0 if vector[index] < 0 else 1.0
    return axis


def basis(column: int, exact: Array, other: int, rough: Array) -> Array:
    """Rotations with one column along `exact`, and another as near to `rough` as it can be."""
    first = unit(exact)
    first = np.where(length(first)[..., None] == 0, np.eye(3, dtype=first.dtype)[column], first)
    second = across(unit(rough), first)
    parallel = length(second) < 1e-3
    if parallel.any():
        spare = np.eye(3, dtype=first.dtype)[abs(first).argmin(-1)]
        second = np.where(parallel[..., None], across(spare, first), second)
    second = unit(second)
    third = cross(first, second) if other == (column + 1) % 3 else cross(second, first)
    columns = {column: first, other: second, 3 - column - other: third}
    return np.stack([columns[index] for index in range(3)], -1)


def about(axis: int, degrees: Array | float) -> Array:
    """Rotations about X, Y or Z."""
    angle = np.radians(degrees)
    out = np.zeros((*np.shape(angle), 3, 3))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    out[..., axis, axis] = 1
    out[..., a, a] = out[..., b, b] = np.cos(angle)
    out[..., b, a] = np.sin(angle)
    out[..., a, b] = -np.sin(angle)
    return out


def from_quaternions(quaternions: Array) -> Array:
    """Rotation matrices from quaternions whose real part comes first."""
    w, x, y, z = np.moveaxis(quaternions / length(quaternions)[..., None], -1, 0)
    rows = (
        (0.5 - y * y - z * z, x * y - w * z, x * z + w * y),
        (x * y + w * z, 0.5 - x * x - z * z, y * z - w * x),
        (x * z - w * y, y * z + w * x, 0.5 - x * x - y * y),
    )
    halves: Array = np.stack([np.stack(row, -1) for row in rows], -2)
    return 2 * halves


def to_euler(rotations: Array) -> Array:
    """Degrees about Z, then the turned X, then the turned Y, as BVH lists them."""
    z = np.arctan2(-rotations[..., 0, 1], rotations[..., 1, 1])
    # Taking the other two from what is left stays exact where X is a quarter turn.
    rest = about(2, -np.degrees(z)) @ rotations
    x = np.arctan2(rest[..., 2, 1], rest[..., 1, 1])
    y = np.arctan2(rest[..., 0, 2], rest[..., 0, 0])
    angles: Array = np.stack([z, x, y], -1)
    return np.degrees(angles)


def typical(values: Array) -> Array:
    """The median along the first axis, skipping NaN. It is NaN where nothing else is."""
    ordered = np.sort(values.reshape(len(values), -1), axis=0)
    middle = (ordered == ordered).sum(0) // 2
    medians: Array = ordered[middle, np.arange(len(middle))]
    return medians.reshape(values.shape[1:])
