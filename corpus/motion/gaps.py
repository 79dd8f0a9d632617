"""Frames that are not part of the movement, and frames that the movement lacks."""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats
from corpus.motion.model import JOINT_NAMES, PARENTS, Joint, Note
from corpus.motion.recipes import POINTS
from corpus.motion.rotations import FORWARD, UP, Array, basis, length

Flags = NDArray[np.bool_]

SHORT_GAP = 0.25  # seconds

_MAX_NOTES = 10  # of one kind; the rest are summed up
_REFERENCE_FRAMES = 10
_ANCHORS = {"nose": "head", "ear": "head", "thumb": "wrist", "heel": "ankle"}
_PARENTS = PARENTS + tuple(
    JOINT_NAMES.index(anchor if anchor == "head" else f"{side}_{anchor}")
    for side, _, landmark in (name.rpartition("_") for name in POINTS[len(Joint) :])
    for anchor in [_ANCHORS[landmark]]
)


def runs(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The start and stop (runs, 2) of each stretch of true values."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def spoken(joints: NDArray[np.bool_]) -> str:
    names = [name for name, chosen in zip(JOINT_NAMES, joints, strict=False) if chosen]
    return "the " + (", ".join(names).replace("_", " ") if len(names) < 15 else "whole body")


def warnings(kind: str, text: str, flags: NDArray[np.bool_], rate: float) -> list[Note]:
    """A note for each stretch of flagged frames. Past a few, one note spans the rest."""
    spans = (runs(flags) / rate).tolist()
    notes = [Note(kind, f"{text}.", "warning", *span) for span in spans[:_MAX_NOTES]]
    if rest := spans[_MAX_NOTES:]:
        notes.append(
            Note(kind, f"{text}, {len(rest)} more times.", "warning", rest[0][0], rest[-1][1])
        )
    return notes


def reference_frames(points: Floats) -> int:
    """How many frames at the start hold one pose, from which the body then leaps to the take."""
    start = points[: _REFERENCE_FRAMES + 4]
    steps = np.fmax.reduce(length(start[1:] - start[:-1]), axis=1).tolist()
    for count, step in enumerate(steps[: min(len(steps) - 1, _REFERENCE_FRAMES)], 1):
        if not step < 1e-5:
            return count if step > 0.03 and step > 5 * min(steps[count : count + 3]) + 0.02 else 0
    return 0


def bridge(values: Array, missing: NDArray[np.bool_]) -> None:
    """Interpolate (frames, n) in place, holding the nearest value at either end."""
    lacking, seen = np.flatnonzero(missing), np.flatnonzero(~missing)
    for column in values.T:
        column[lacking] = np.interp(lacking, seen, column[seen])


def short(missing: NDArray[np.bool_], rate: float) -> NDArray[np.bool_]:
    """The missing frames that lie in gaps short enough to count as measured once filled."""
    spans = runs(missing)
    sizes = spans[:, 1] - spans[:, 0]
    # At either end there is nothing to fill towards.
    inside = (spans[:, 0] > 0) & (spans[:, 1] < len(missing))
    brief = np.zeros_like(missing)
    brief[missing] = np.repeat(inside & (sizes <= max(SHORT_GAP * rate, 1)), sizes)
    return brief


def fill(points: Floats, rate: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_], list[Note]]:
    """Fill every gap in place. Returns which points exist at all, and when each was measured.

    A joint is filled relative to its parent, so that a hidden hand travels with its arm.
    """
    measured: Flags = np.ones(points.shape[:2], np.bool_)
    if np.isfinite(points.sum()):
        return measured[0].copy(), measured, []
    missing: Flags = ~np.isfinite(points[..., 0] + points[..., 1] + points[..., 2])
    present = np.asarray(~missing.all(0))
    filled = np.zeros_like(missing)
    for point in np.flatnonzero(missing.any(0) & present):
        parent = _PARENTS[point]
        while parent >= 0 and not present[parent]:
            parent = _PARENTS[parent]
        # The pelvis has no parent, so it travels with the neck where that is seen.
        anchor = points[:, parent] if parent >= 0 else _carrier(points, missing)
        offsets = points[:, point] - anchor
        bridge(offsets, missing[:, point])
        points[:, point] = np.where(missing[:, point, None], anchor + offsets, points[:, point])
        filled[:, point] = short(missing[:, point], rate)
    measured = ~missing | filled

    notes = []
    filled, lost = filled[:, : len(Joint)], (~measured & present)[:, : len(Joint)]
    if len(spans := runs(np.any(filled, axis=1))):
        text = f"Filled {len(spans)} short gap{'s' * (len(spans) > 1)} in {spoken(np.any(filled, axis=0))}."
        notes.append(
            Note("gap", text, "info", float(spans[0, 0] / rate), float(spans[-1, 1] / rate))
        )
    for note in warnings("long_gap", "Not measured here", np.any(lost, axis=1), rate):
        assert note.start is not None
        assert note.end is not None
        joints = np.any(lost[round(note.start * rate) : round(note.end * rate)], axis=0)
        notes.append(
            Note(
                note.kind, f"{note.text[:-1]}: {spoken(joints)}.", note.level, note.start, note.end
            )
        )
    return present, measured, notes


def _carrier(points: Floats, missing: NDArray[np.bool_]) -> Floats:
    hidden = missing[:, Joint.NECK]
    if hidden.all():
        return np.zeros_like(points[:, 0])
    neck = points[:, Joint.NECK].copy()
    bridge(neck, hidden)
    return neck


def fill_orientations(orientations: Floats) -> NDArray[np.bool_]:
    """Fill every gap in place. Returns which parts have an orientation at all."""
    oriented = np.ones(orientations.shape[1], np.bool_)
    if np.isfinite(orientations.sum()):
        return oriented
    for part, axes in enumerate(orientations.swapaxes(0, 1)):
        missing = ~np.isfinite(axes.sum((1, 2)))
        oriented[part] = not missing.all()
        if oriented[part] and missing.any():
            bridge(axes[..., UP], missing)
            bridge(axes[..., FORWARD], missing)
            axes[missing] = basis(UP, axes[missing, :, UP], FORWARD, axes[missing, :, FORWARD])
    return oriented
