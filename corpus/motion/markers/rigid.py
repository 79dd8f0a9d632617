"""Three markers on one segment move as a rigid body, which carries other points with it."""

from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from corpus.motion.rotations import Array, basis, cross, length, typical

_TRIADS = 6
_FITTING_FRAMES = 2000
_TRUST_IN_GUESS = 0.01  # a turn of about 6 degrees at the joint outweighs the guess


def seen(track: Array) -> NDArray[np.bool_]:
    return np.isfinite(track[:, 0])


class Triad:
    def __init__(self, a: Array, b: Array, c: Array) -> None:
        self.origin = (a + b + c) / 3
        self.axes = basis(0, b - a, 1, c - a)
        self.area = float(typical(length(cross(b - a, c - a))))

    def turned(self, directions: Array) -> Array:
        own: Array = np.einsum("fca,fc->fa", self.axes, directions)
        return own

    def local(self, track: Array) -> Array:
        return self.turned(track - self.origin)

    def carry(self, offset: Array) -> Array:
        return self.origin + self.axes @ offset.astype(self.axes.dtype)


def widest(tracks: list[Array]) -> Triad | None:
    """The three of a segment's markers that are both far apart and seldom hidden."""
    triads = (Triad(*three) for three in islice(combinations(tracks, 3), 3 * _TRIADS))
    usable = (triad for triad in triads if triad.area > 0)
    return max(usable, key=lambda t: t.area * seen(t.origin).mean() ** 4, default=None)


def restore(tracks: list[Array]) -> int:
    """Rebuild, in place, hidden markers from three others. Returns how many markers gained."""
    gained = 0
    for track in tracks:
        before = seen(track).sum()
        others = sorted((t for t in tracks if t is not track), key=lambda t: -seen(t).sum())
        for a, b, c in islice(combinations(others, 3), _TRIADS):
            around = seen(a) & seen(b) & seen(c)
            if (wanted := around & ~seen(track)).any() and (around & ~wanted).any():
                triad = Triad(a, b, c)
                offsets = triad.local(track)
                usual = typical(offsets)
                # Skin slides, and three markers nearly in line turn wildly.
                if typical(length(offsets - usual)) < 0.1 * length(usual):
                    track[wanted] = triad.carry(usual)[wanted]
        gained += bool(seen(track).sum() > before)
    return gained


def pivot(upper: Triad, lower: Triad, guess: Array) -> Array:
    """The point that two segments share (Ehrig et al. 2006, SCoRE).

    A hinge leaves that point free to slide along its axis, and a stiff joint leaves it wholly free,
    so the fit leans lightly on a guess.
    """
    frames = np.flatnonzero(seen(upper.origin) & seen(lower.origin) & seen(guess))
    if not len(frames):
        return guess
    frames = frames[:: len(frames) // _FITTING_FRAMES + 1]
    design = np.concatenate([upper.axes[frames], -lower.axes[frames]], 2).reshape(-1, 6)
    apart = (lower.origin - upper.origin)[frames].ravel()
    prior = np.concatenate([triad.local(guess)[frames].mean(0) for triad in (upper, lower)])
    weight = _TRUST_IN_GUESS * len(frames)
    design = design.astype(np.float64)
    fit = np.linalg.solve(design.T @ design + weight * np.eye(6), design.T @ apart + weight * prior)
    return (upper.carry(fit[:3]) + lower.carry(fit[3:])) / 2
