"""The canonical body as weighted sums of a capture's positions and axes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Capture, Floats
from corpus.motion.compiling import compiled
from corpus.motion.mapping.layout import Layout, both
from corpus.motion.model import JOINT_NAMES, Part
from corpus.motion.placing import Placement
from corpus.motion.rotations import Array, length

# Loose points may also give these, which show how the head, hands and feet are turned.
POINTS = (*JOINT_NAMES, "nose", *both("ear", "thumb", "heel"))

_CHUNK = 512  # frames posed at a time, which then stay in the processor's cache


@dataclass(frozen=True)
class Sums:
    """Vector `rows[i]` gains `weights[i]` of slot `sources[i]`. A vector with no terms is NaN."""

    count: int
    rows: NDArray[np.intp]
    sources: NDArray[np.intp]
    weights: Array


@dataclass(frozen=True)
class Recipe:
    points: Sums
    axes: Sums | None  # each part's left, up and forward, where the source has rotations


def sums(weights: list[Array | None], size: int) -> Sums:
    table = np.array([np.zeros(size) if row is None else row.ravel() for row in weights])
    rows, sources = np.nonzero(abs(table) > 1e-9)
    return Sums(len(table), rows.copy(), sources.copy(), table[rows, sources])


def add_trunk(joints: dict[str, Array], back: list[Array], pose: Array) -> None:
    """Add the weights of the pelvis, spine, chest and neck, measuring the back in `pose`."""

    def where(weights: Array) -> Array:
        used = weights != 0
        point: Array = weights[used] @ pose[used]
        return point

    if "left_hip" in joints and "right_hip" in joints:
        joints["pelvis"] = (joints["left_hip"] + joints["right_hip"]) / 2
    shoulders = (joints["left_shoulder"] + joints["right_shoulder"]) / 2
    if "neck" not in joints:
        joints["neck"] = (
            0.6 * shoulders + 0.4 * joints["head"]
            if "head" in joints
            else 1.1 * shoulders - 0.1 * joints["pelvis"]
        )
    low, high = where(joints["pelvis"]), where(joints["neck"])
    span = length(high - low)
    inside = [w for w in back if max(length(where(w) - low), length(where(w) - high)) < span]
    line = [
        joints["pelvis"],
        *sorted(inside, key=lambda w: float(length(where(w) - low))),
        joints["neck"],
    ]
    along = np.cumsum([0.0, *(float(length(where(b) - where(a))) for a, b in pairwise(line))])
    along = along / along[-1] if along[-1] > 0 else np.linspace(0, 1, len(line))
    for name, share in (("spine", 1 / 3), ("chest", 2 / 3)):
        after = int(np.searchsorted(along, share))
        blend = (share - along[after - 1]) / (along[after] - along[after - 1])
        # A joint of the source that is nearly there is taken as it is.
        if min(share - along[after - 1], along[after] - share) < 0.06:
            blend = round(blend)
        joints[name] = (1 - blend) * line[after - 1] + blend * line[after]


def from_points(layout: Layout, sample: Floats) -> Recipe:
    size = len(layout.skeleton.names)
    own = np.eye(size)
    joints: dict[str, Array] = {name: own[node] for name, node in layout.nodes.items()}
    seen = np.asarray(np.isfinite(sample[:, 0]).all(1))
    for optional in ("neck", "head"):
        if optional in joints and not seen[layout.nodes[optional]].any():
            del joints[optional]
    if "head" not in joints and layout.has(*both("ear")):
        joints["head"] = (joints["left_ear"] + joints["right_ear"]) / 2
    pose = sample[:, 0, :, np.sum(seen, 0).argmax()]
    add_trunk(joints, [own[node] for node in layout.back], pose)
    return Recipe(sums([joints.get(name) for name in POINTS], size), None)


def follow(recipe: Recipe, capture: Capture, placement: Placement) -> tuple[Floats, Floats | None]:
    """Every frame's points (frames, points, 3), and the parts' orientations if there are any."""
    order = abs(placement.axes).argmax(1)
    signs = placement.axes.sum(1)
    points = np.empty((capture.frames, recipe.points.count, 3), np.float32)
    work = [(recipe.points, signs * placement.scale, 1, points.reshape(capture.frames, -1))]
    orientations = None
    if recipe.axes:
        orientations = np.empty((capture.frames, len(Part), 3, 3), np.float32)
        work.append((recipe.axes, signs, 3, orientations.reshape(capture.frames, -1)))
    for start in range(0, capture.frames, _CHUNK):
        frames = slice(start, start + _CHUNK)
        pose = capture.pose(frames)
        pose = pose.reshape(-1, pose.shape[-1])
        total = np.empty(pose.shape[-1], np.float32)
        for terms, scales, stride, out in work:
            _add_up(
                pose,
                terms.rows,
                terms.sources,
                terms.weights,
                order,
                scales,
                stride,
                total,
                out[frames],
            )
    return points, orientations


@compiled
def _add_up(
    pose: Floats,
    rows: NDArray[np.intp],
    sources: NDArray[np.intp],
    weights: Array,
    order: NDArray[np.intp],
    scales: NDArray[np.float64],
    stride: int,
    total: Floats,
    out: Floats,
) -> None:
    """A vector's coordinates lie `stride` apart in `out`: 3 makes it a column of a matrix."""
    last = 0
    for row in range(out.shape[1] // 3):
        first = last
        while last < len(rows) and rows[last] == row:
            last += 1
        for c in range(3):
            for f in range(len(total)):
                total[f] = 0.0 if last > first else np.nan
            for term in range(first, last):
                source = pose[sources[term] * 3 + order[c]]
                weight = np.float32(weights[term] * scales[c])
                for f in range(len(total)):
                    total[f] += weight * source[f]
            column = np.uint64((row // stride * 3 + c) * stride + row % stride)
            for f in range(len(total)):
                out[f, column] = total[f]
