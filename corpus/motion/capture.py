"""What every format yields: the file's own joints or markers, in its own units and axes."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corpus.motion.limits import MAX_JOINTS, MAX_NESTING, MAX_VALUE, check_count
from corpus.motion.model import Note
from corpus.motion.names import parse, without_prefixes

Floats = NDArray[np.float32]
Frames = slice | NDArray[np.intp]

METRES = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254}
_CENTRES = ("pelvis", "hip", "root", "spinebase")


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The nodes of a rig, parents first, or loose points, which have no parents and no rest."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    rest: Floats | None = None  # (nodes, 3): where each node is when nothing is rotated

    @cached_property
    def signature(self) -> str:
        return hashlib.sha256(json.dumps([self.names, self.parents]).encode()).hexdigest()[:32]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.names]
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(node)
        return children

    def path(self, node: int) -> list[int]:
        """From the root down to `node`."""
        path = [node]
        while self.parents[path[-1]] >= 0:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def fork(self, one: int, other: int) -> int:
        """The last node that the paths to two nodes share, or -1."""
        return max(set(self.path(one)) & set(self.path(other)), default=-1)

    def below(self, node: int) -> list[int]:
        """The descendants of `node`, nearest first."""
        found = list(self.children[node])
        for descendant in found:
            found.extend(self.children[descendant])
        return found


def tree(names: Sequence[str], parents: Sequence[int], offsets: Floats) -> Skeleton:
    """A rig, from each node's offset from its parent."""
    check_count(len(names), MAX_JOINTS, "joints")
    rest, depths = np.zeros((len(names), 3), np.float32), [0] * len(names)
    for node, parent in enumerate(parents):
        if parent >= 0:
            rest[node], depths[node] = rest[parent] + offsets[node], depths[parent] + 1
    check_count(max(depths, default=0), MAX_NESTING, "levels of nested joints")
    return Skeleton(without_prefixes(names), tuple(parents), rest)


@dataclass(frozen=True, eq=False)
class Capture:
    """A recording. It is posed a few frames at a time, so that a long take needs little memory.

    `pose(frames)` has the shape (nodes, slots, 3, frames), with NaN for what is missing. Slot 0 is
    the node's position; a rig has three more, for the node's own X, Y and Z axes in the world.
    """

    skeleton: Skeleton
    frames: int
    rate: float
    pose: Callable[[Frames], Floats]
    unit: float | None = None  # metres, where the file says
    up: int = 1  # the axis that is usually up in this format
    sided: bool = True  # false where "left" and "right" in the names are only a guess
    notes: tuple[Note, ...] = ()


def assumed_rate(rate: float, source: str) -> Note:
    text = f"The file gives no frame rate; {rate:g} a second was assumed, as in {source}."
    return Note("rate", text, "warning")


def whole_rate(rate: float, tolerance: float) -> float:
    """Undo the rounding in written times, such as 0.008333 s for 120 a second."""
    whole = round(min(rate, 1e9))
    return float(whole) if abs(whole - rate) < tolerance * rate else rate


def points(
    names: Sequence[str],
    positions: Floats,
    rate: float,
    *,
    unit: float | None = None,
    up: int = 2,
    notes: Sequence[Note] = (),
) -> Capture:
    """Loose markers or joints, from their positions (frames, points, 3)."""
    check_count(len(names), MAX_JOINTS, "markers")

    skeleton = Skeleton(without_prefixes(names), (-1,) * len(names))
    # Many systems put a hidden marker at the origin. Only a pelvis is ever there on purpose.
    stems = [name.stem for name in parse(skeleton.names)]
    can_hide = np.array([not any(word in stem for word in _CENTRES) for stem in stems])

    def pose(frames: Frames) -> Floats:
        chosen = np.array(positions[frames].transpose(1, 2, 0), np.float32, order="C")
        size = abs(chosen).max(1)
        hidden = ~(size < MAX_VALUE) | ((size == 0) & can_hide[:, None])
        return np.where(hidden[:, None], np.float32("nan"), chosen)[:, None]

    return Capture(skeleton, len(positions), rate, pose, unit, up, notes=tuple(notes))
