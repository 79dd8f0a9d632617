"""The shapes that figures and props are made of.

A solid is a set of patches of one kind of surface, `round * x² + z² = a + b y + c y²`, each cut off
at two heights and placed by an affine map. Stacked, round patches make whatever a lathe can turn;
flat ones are opposite faces of a box. One small loop can therefore draw everything.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studies.avatar.geometry import Array, affine

Vector = tuple[float, float, float]


class Finish(NamedTuple):
    luma: float  # 0 is black and 1 is white, in full light
    warmth: float = 0.0  # 0 is grey and 1 is the hue of beech wood
    opacity: float = 1.0  # in quarters, as a pixel has four samples


class Patch(NamedTuple):
    frame: int  # which of the scene's moving frames carries it
    placement: Array  # (4, 4), from the patch's own axes to that frame's
    surface: tuple[float, ...]  # round, a, b, c, the lowest y, the highest y, then the finish
    hull: Array  # (16, 3): points, in the patch's axes, whose convex hull holds it


@dataclass(frozen=True)
class Solids:
    """Patches, stacked for drawing."""

    frames: NDArray[np.intp]
    placements: Array
    surfaces: Array
    hulls: Array

    @classmethod
    def of(cls, patches: Iterable[Patch]) -> "Solids":
        return cls(*(np.array(column) for column in zip(*patches, strict=True)))


_CORNERS = np.arange(8) * np.pi / 4
_OCTAGON = np.stack([np.cos(_CORNERS), 0 * _CORNERS, np.sin(_CORNERS)], axis=1) / np.cos(np.pi / 8)
_CUBE = np.array([(x, y, z) for x in (-1.0, 1.0) for y in (-1.0, 1.0) for z in (-1.0, 1.0)] * 2)


def turned(
    frame: int,
    finish: Finish,
    heights: Sequence[float],
    radii: Sequence[float],
    at: Vector = (0, 0, 0),
    x: Vector = (1, 0, 0),
    y: Vector = (0, 1, 0),
    z: Vector = (0, 0, 1),
) -> list[Patch]:
    """A smooth, closed shape about the axis `y`, whose cross-section spans `x` and `z`.

    Its squared radius is a quadratic B-spline: between each two `heights` the outline is drawn
    towards one of the `radii`, and it closes at the first height and the last.
    """
    spans, pulls = np.diff(heights), np.square(radii)
    joins = (spans[1:] * pulls[:-1] + spans[:-1] * pulls[1:]) / (spans[1:] + spans[:-1])
    placement = affine(np.array([x, y, z], float).T, np.array(at, float))
    share = np.linspace(0, 1, 17)
    patches = []
    for (low, high), pull, (first, last) in zip(
        pairwise(heights), pulls, pairwise([0, *joins, 0]), strict=True
    ):
        b, c = 2 * (pull - first), first - 2 * pull + last
        outline = np.sqrt(np.maximum(first + b * share + c * share**2, 0))
        chord = outline[0] + (outline[-1] - outline[0]) * share
        ends = outline[[0, -1]] + (outline - chord).max()
        if ends.mean() > outline.max():
            ends[:] = outline.max()
        hull = np.concatenate([_OCTAGON * ends[0], _OCTAGON * ends[1] + (0, 1, 0)])
        stretch = affine(np.diag([1, high - low, 1]), np.array([0, low, 0.0]))
        # Neighbours overlap a little, lest rounding open a crack between them.
        surface = (1, first, b, c, -0.002, 1.002, *finish)
        patches.append(Patch(frame, placement @ stretch, surface, hull))
    return patches


def ball(frame: int, finish: Finish, radius: float, at: Vector = (0, 0, 0)) -> list[Patch]:
    return turned(frame, finish, (-radius, radius), (radius * 2**0.5,), at)


def box(frame: int, finish: Finish, centre: Vector, size: Vector) -> list[Patch]:
    axes = np.diag(size) / 2
    return [
        Patch(
            frame,
            affine(np.roll(axes, turn, axis=1), np.array(centre, float)),
            (0, 1, 0, 0, -1, 1, *finish),
            _CUBE,
        )
        for turn in range(3)
    ]
