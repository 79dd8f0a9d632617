"""Working out a file's unit, its up axis and whether it is mirrored."""

from dataclasses import dataclass

import numpy as np

from corpus.motion.capture import Capture
from corpus.motion.mapping.anatomy import anatomy
from corpus.motion.mapping.figure import Figure
from corpus.motion.model import Note
from corpus.motion.rotations import Array, typical, unit

# Name, metres, and the statures that the unit may give. No two ranges overlap in the file's own
# numbers; only the commonest units are wide enough for children.
_UNITS = (
    ("metres", 1.0, 0.9, 2.4),
    ("centimetres", 0.01, 0.9, 2.4),
    ("millimetres", 0.001, 0.9, 2.4),
    ("inches", 0.0254, 1.35, 2.1),
    ("decimetres", 0.1, 1.35, 2.1),
    ("CMU units of 56.4 mm", 0.0254 / 0.45, 1.3, 2.1),
    ("feet", 0.3048, 1.35, 2.1),
)
_STANDARD_STATURE = 1.7
_MIRRORED = -0.15  # of `Figure.handedness`


@dataclass(frozen=True)
class Placement:
    axes: Array  # takes the file's directions to the canonical ones
    scale: float  # metres in one of the file's units
    mirrored: bool
    notes: list[Note]


def upright(axis: int, sign: float) -> Array:
    """The rotation that turns a signed axis into +Y."""
    return np.diag([sign, sign, 1.0]) @ np.eye(3).take([axis - 1, axis, axis - 2], 0)


def place(capture: Capture, figure: Figure) -> Placement:
    scale, units = _unit(capture.unit, figure.stature)
    axis, sign = _up(capture.up, figure)
    axes = upright(axis, sign)
    up = Note("up_axis", f"The file's {'-' if sign < 0 else ''}{'XYZ'[axis]} axis points up.")
    mirrored = figure.handedness < _MIRRORED
    if mirrored:
        axes[0] *= -1
        text = "The knees and elbows bent the wrong way for the sides as named: the file is "
        sides = Note("mirrored", text + "mirrored, and was reflected back.", "warning")
    elif figure.layout.sided:
        sides = Note("sides", "Left and right are as the file names them.")
    else:
        sides = Note("sides", "Left and right were worked out from how the limbs bend.")
    return Placement(axes, scale, mirrored, [units, up, sides])


def _unit(stated: float | None, stature: float) -> tuple[float, Note]:
    if stated and 0.6 < stature * stated < 2.6:
        name = next((name for name, size, *_ in _UNITS if abs(size / stated - 1) < 1e-3), None)
        return stated, Note("units", f"Lengths are in {name or f'units of {stated:.4g} m'}.")
    doubt = "The file's own unit fits no person. " if stated else ""
    for name, size, least, most in _UNITS:
        if least < stature * size < most:
            text = f"{doubt}Lengths were taken as {name}, for a body of {stature * size:.2f} m."
            return size, Note("units", text, "warning" if stated else "info")
    text = f"No known unit fits the body, so it was scaled to {_STANDARD_STATURE:.2f} m."
    return _STANDARD_STATURE / stature, Note("units", text, "warning")


def _up(usual: int, figure: Figure) -> tuple[int, float]:
    """The format's usual axis, unless the body never stands along it nor lies on its floor."""
    trunk = unit(figure.trunk)

    def floored(axis: int, sign: float = 1.0, slack: float = 0.07) -> bool:
        heights = sign * figure.limbs[..., axis].reshape(len(trunk), -1) / figure.stature
        return bool(typical(abs(np.fmin.reduce(heights, axis=1) - 0.05)) < slack)

    # A rest pose along the other common axis settles it for someone who is down on that floor.
    other = 3 - usual
    standing = None if figure.layout.skeleton.rest is None else anatomy(figure.layout).standing
    if standing is not None and standing[1, other] > 0.9 and floored(other) and not floored(usual):
        return other, 1.0
    if np.count_nonzero(trunk[:, usual] > 0.7) > 0.5 * len(trunk):
        return usual, 1.0
    shins = np.nan_to_num(unit(figure.bones[:, 2:, 1])).mean(1)
    along = np.nan_to_num(trunk - shins).mean(0)
    axis = int(abs(along).argmax())
    sign = -1.0 if along[axis] < 0 else 1.0
    # Someone who stands up at all points along the true axis then.
    if np.count_nonzero(trunk[:, usual] > 0.85) > 0.1 * len(trunk):
        return usual, 1.0
    if not floored(axis, sign, 0.09):
        for common in (usual, other):
            if floored(common):
                return common, 1.0
        if along[usual] > 0.7:  # a crouch
            return usual, 1.0
    return axis, sign
