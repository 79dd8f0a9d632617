"""Frames that are not part of the movement, and frames that the movement lacks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats
from corpus.motion.model import JOINT_NAMES, PARENTS, Joint, Note
from corpus.motion.recipes import POINTS
from corpus.motion.rotations import FORWARD, UP, Array, basis, length
from corpus.motion.stretches import stretches

Flags = NDArray[np.bool_]

SHORT_GAP = 0.25  # seconds

_MAX_NOTES = 10  # of one kind; the rest are summed up
_REFERENCE_FRAMES = 10
_FASTEST = 30.0  # metres a second: beyond a thrower's hand
_HARDEST_STOP = 50.0  # metres a second squared, of the pelvis
_ANCHORS = {"nose": "head", "ear": "head", "thumb": "wrist", "heel": "ankle"}
_PARENTS = PARENTS + tuple(
    JOINT_NAMES.index(anchor if anchor == "head" else f"{side}_{anchor}")
    for side, _, landmark in (name.rpartition("_") for name in POINTS[len(Joint) :])
    for anchor in [_ANCHORS[landmark]]
)


def spoken(joints: Flags) -> str:
    names = [name for name, chosen in zip(JOINT_NAMES, joints, strict=False) if chosen]
    return "the " + (", ".join(names).replace("_", " ") if len(names) < 15 else "whole body")


def warnings(kind: str, flags: Flags, rate: float, text: Callable[[slice], str]) -> list[Note]:
    """A note for each stretch of flagged frames. Past a few, one note spans the rest."""
    spans = stretches(flags).tolist()
    shown = [(start, stop, "") for start, stop in spans[:_MAX_NOTES]]
    if rest := spans[_MAX_NOTES:]:
        shown.append((rest[0][0], rest[-1][1], f" ({len(rest)} more stretches)"))
    return [
        Note(kind, f"{text(slice(start, stop))}{more}.", "warning", start / rate, stop / rate)
        for start, stop, more in shown
    ]


def find_reference(points: Floats, rate: float) -> tuple[int, int, list[Note]]:
    """Find a pose held at the start, from which the body leaps to the take.

    Returns how many frames hold it, and how many more an exporter has blended it into.
    """
    start = points[: 2 * _REFERENCE_FRAMES]
    steps = np.fmax.reduce(length(start[1:] - start[:-1]), axis=1).tolist()
    held = next((count for count, step in enumerate(steps, 1) if not step < 1e-5), len(steps))
    if held > _REFERENCE_FRAMES or held >= len(steps):
        return 0, 0, []
    leap, later = steps[held - 1], steps[held:]
    sudden = leap > 0.03 and leap > 5 * min(later[:3]) + 0.02
    if not (sudden or (leap > 5 * min(later) + 0.02 and leap * rate > _FASTEST)):
        return 0, 0, []
    if sudden:
        blended = _sliding(start[held:, Joint.PELVIS], rate)
    else:  # A filter overshoots, so the frames may calm down for a moment before they are true.
        calm = 2.5 * float(np.median(later[len(later) // 2 :])) + 0.002
        wild = [n for n, step in enumerate(later[:_REFERENCE_FRAMES], 1) if step > calm]
        blended = max(wild, default=0)
    text = (
        f"The first {'frame is' if held == 1 else f'{held} frames are'} a reference pose, left out."
    )
    if blended:
        text += f" The next {blended} were blended with it, and now hold the first true pose."
    return held, blended, [Note("reference_pose", text)]


def _sliding(pelvis: Floats, rate: float) -> int:
    """For how many frames a filter on the root alone carries the body in from the reference."""
    steps = np.diff(pelvis[: _REFERENCE_FRAMES + 2], axis=0)
    braking = length(steps[:-1] - steps[1:]) * rate**2
    speeds = length(steps)
    if len(steps) < 3 or not (braking[0] > _HARDEST_STOP and speeds[0] > 10 * speeds[-1]):
        return 0
    return int((speeds < 2 * speeds[-1] + 0.0005).argmax())


def bridge(values: Array, missing: Flags) -> None:
    """Interpolate (frames, n) in place, holding the nearest value at either end."""
    lacking, seen = np.flatnonzero(missing), np.flatnonzero(~missing)
    for column in values.T:
        column[lacking] = np.interp(lacking, seen, column[seen])


def short(missing: Flags, rate: float) -> Flags:
    """The missing frames that lie in gaps short enough to count as measured once filled."""
    spans = stretches(missing)
    sizes = spans[:, 1] - spans[:, 0]
    # At either end there is nothing to fill towards.
    inside = (spans[:, 0] > 0) & (spans[:, 1] < len(missing))
    brief = np.zeros_like(missing)
    brief[missing] = np.repeat(inside & (sizes <= max(SHORT_GAP * rate, 1)), sizes)
    return brief


def fill(points: Floats, rate: float) -> tuple[Flags, Flags, list[Note]]:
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
    return present, measured, _gap_notes(filled, ~measured & present, rate)


def _gap_notes(filled: Flags, lost: Flags, rate: float) -> list[Note]:
    filled, lost = filled[:, : len(Joint)], lost[:, : len(Joint)]
    notes = warnings(
        "long_gap",
        np.any(lost, axis=1),
        rate,
        lambda frames: f"Not measured here: {spoken(np.any(lost[frames], axis=0))}",
    )
    if spans := stretches(np.any(filled, axis=1)).tolist():
        count = f"{len(spans)} short gap{'s' * (len(spans) > 1)}"
        text = f"Filled {count} in {spoken(np.any(filled, axis=0))}."
        notes.insert(0, Note("gap", text, "info", spans[0][0] / rate, spans[-1][1] / rate))
    return notes


def _carrier(points: Floats, missing: Flags) -> Floats:
    hidden = missing[:, Joint.NECK]
    if hidden.all():
        return np.zeros_like(points[:, 0])
    neck = points[:, Joint.NECK].copy()
    bridge(neck, hidden)
    return neck


def fill_orientations(orientations: Floats) -> Flags:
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
