"""Compiled geometry over whole clips. NaN stands for "not measured" and passes through all of it.

Points are laid out as (joints, 3, frames), so that each coordinate is one run of memory. Axes are
(3, 3, frames): the left, up and forward unit vectors of a body part.
"""

import math

import numpy as np
from numpy.typing import NDArray

from corpus.motion.compiling import compiled

Floats = NDArray[np.float64]


@compiled
def gather(
    vectors: NDArray[np.float32], known: NDArray[np.bool_], starts: NDArray[np.int64], step: int
) -> Floats:
    """(vectors, 3, frames) out of (frames, numbers): vector i lies at starts[i], `step` apart."""
    frames = len(vectors)
    out = np.empty((len(starts), 3, frames))
    # In blocks, so that the transposition of a long clip stays in the cache.
    for first in range(0, frames, 128):
        for i in range(len(starts)):
            at = starts[i]
            for f in range(first, min(first + 128, frames)):
                gap = 0.0 if known[f, i] else np.nan
                out[i, 0, f] = vectors[f, at] + gap
                out[i, 1, f] = vectors[f, at + step] + gap
                out[i, 2, f] = vectors[f, at + 2 * step] + gap
    return out


@compiled
def axes_along(up: Floats, leftward: Floats) -> Floats:
    """The axes that point exactly along `up`, and as nearly along `leftward` as they then can."""
    out = np.empty((3, 3, up.shape[1]))
    for f in range(up.shape[1]):
        x, y, z = up[0, f], up[1, f], up[2, f]
        scale = 1 / math.sqrt(x * x + y * y + z * z)
        x, y, z = x * scale, y * scale, z * scale
        a = leftward[1, f] * z - leftward[2, f] * y
        b = leftward[2, f] * x - leftward[0, f] * z
        c = leftward[0, f] * y - leftward[1, f] * x
        scale = 1 / math.sqrt(a * a + b * b + c * c)
        a, b, c = a * scale, b * scale, c * scale
        out[0, 0, f], out[0, 1, f], out[0, 2, f] = y * c - z * b, z * a - x * c, x * b - y * a
        out[1, 0, f], out[1, 1, f], out[1, 2, f] = x, y, z
        out[2, 0, f], out[2, 1, f], out[2, 2, f] = a, b, c
    return out


@compiled
def seen_from(axes: Floats, origin: Floats, points: Floats) -> Floats:
    """The points' left, up and forward coordinates in the given axes."""
    out = np.empty_like(points)
    for joint in range(len(points)):
        for axis in range(3):
            for f in range(points.shape[2]):
                out[joint, axis, f] = (
                    axes[axis, 0, f] * (points[joint, 0, f] - origin[0, f])
                    + axes[axis, 1, f] * (points[joint, 1, f] - origin[1, f])
                    + axes[axis, 2, f] * (points[joint, 2, f] - origin[2, f])
                )
    return out


@compiled
def distance(points: Floats, a: int, b: int) -> Floats:
    out = np.empty(points.shape[2])
    for f in range(len(out)):
        x = points[a, 0, f] - points[b, 0, f]
        y = points[a, 1, f] - points[b, 1, f]
        z = points[a, 2, f] - points[b, 2, f]
        out[f] = math.sqrt(x * x + y * y + z * z)
    return out


@compiled
def bend(points: Floats, joint: int) -> Floats:
    """The sine and cosine, on one scale, of the bend between a joint's two neighbours."""
    out = np.empty((2, points.shape[2]))
    for f in range(points.shape[2]):
        x = points[joint, 0, f] - points[joint - 1, 0, f]
        y = points[joint, 1, f] - points[joint - 1, 1, f]
        z = points[joint, 2, f] - points[joint - 1, 2, f]
        a = points[joint + 1, 0, f] - points[joint, 0, f]
        b = points[joint + 1, 1, f] - points[joint, 1, f]
        c = points[joint + 1, 2, f] - points[joint, 2, f]
        i, j, k = y * c - z * b, z * a - x * c, x * b - y * a
        out[0, f] = math.sqrt(i * i + j * j + k * k)
        out[1, f] = x * a + y * b + z * c
    return out
