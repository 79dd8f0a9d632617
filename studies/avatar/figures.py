"""The mannequin and the stick figure: their shapes, and the moving frames that carry them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from corpus.motion.model import Joint, Part
from studies.avatar.geometry import Array, affine, basis, rotate, unit
from studies.avatar.proportions import (
    ANKLES,
    BALL,
    BONES,
    ELBOWS,
    FEET,
    FINGERS,
    HANDS,
    HIPS,
    KNEES,
    PARENT,
    SHOULDERS,
    SIDES,
    SOLE,
    TOES,
    WRISTS,
)
from studies.avatar.solids import Finish, Patch, ball, turned

# The first frames are the joints': each sits on its joint, with Y back along the bone.
# The others have a `Part`'s axes, but for the collarbones', whose Y reaches the neck at 1.
_BASIN, _WAIST, _RIBS, _SKULL = range(len(Joint), len(Joint) + 4)
_COLLARS, _FEET, _TOE_CAPS = _SKULL + 1 + np.arange(6).reshape(3, 2)
WORLD = _SKULL + 7

_WOOD, _JOINT, _INK = Finish(0.80, 1.0), Finish(0.64, 1.1), Finish(0.27)


def carry(joints: Array, parts: Array) -> Array:
    """(frames, WORLD + 1, 4, 4): each moving frame's place in the world, for a retargeted body."""
    origins, ups, lefts = np.zeros((3, len(joints), WORLD + 1, 3))

    def place(frames: Any, origin: Array, up: Array, left: Array) -> None:
        origins[:, frames], ups[:, frames], lefts[:, frames] = origin, up, left

    pelvis, spine, chest, neck, head, crown = joints[:, :6].swapaxes(0, 1)
    hips_left, chest_left = parts[:, Part.PELVIS, :, 0], parts[:, Part.CHEST, :, 0]
    feet = parts[:, FEET]
    place(slice(len(Joint)), joints, joints[:, PARENT] - joints, chest_left[:, None])
    lefts[:, FINGERS] = parts[:, HANDS][..., 0]
    place(_BASIN, pelvis, parts[:, Part.PELVIS, :, 1] + 2 * unit(spine - pelvis), hips_left)
    place(_WAIST, spine, chest - pelvis, hips_left + chest_left)
    place(_RIBS, neck, neck - (spine + chest) / 2, chest_left)
    place(_SKULL, head, crown - head, parts[:, Part.HEAD, :, 0])
    place(
        _COLLARS,
        joints[:, SHOULDERS],
        neck[:, None] - joints[:, SHOULDERS],
        (neck - chest)[:, None],
    )
    place(_FEET, joints[:, ANKLES], feet[..., 1], feet[..., 0])

    # Toes bend up at the ball where they would otherwise go through the floor.
    balls = joints[:, ANKLES] + rotate(feet, BALL)
    pitch = np.arctan2(-feet[..., 1, 2], feet[..., 1, 1])
    room = np.arcsin(np.clip((balls[..., 1] - SOLE) / 0.06, 0, 1))
    bend = (np.clip(pitch - room, 0, 1.2) * np.cos(room) ** 2)[..., None]
    place(_TOE_CAPS, balls, feet[..., 1] * np.cos(bend) - feet[..., 2] * np.sin(bend), feet[..., 0])

    axes = basis(ups, lefts)
    axes[..., 1][:, _COLLARS] = ups[:, _COLLARS]
    axes[:, WORLD] = np.eye(3)
    return affine(axes, origins)


def _limb(joint: int, low: float, full: float, high: float, top_gap: float) -> list[Patch]:
    top, bottom = BONES[joint] - top_gap, 0.35 * low
    heights = (bottom, bottom + 0.6 * low, 0.42 * top, top - 0.9 * high, top)
    return turned(joint, _WOOD, heights, (low, 0.42 * low + 0.52 * full, full, high))


def mannequin(legs: bool) -> Iterator[Patch]:
    heights, radii = [-0.088, -0.03, 0.085, 0.128], [0.115, 0.158, 0.122]
    yield from turned(_BASIN, _WOOD, heights, radii, at=(0, 0, -0.006), z=(0, 0, 0.7))
    yield from turned(_WAIST, _JOINT, (-0.135, 0.115), (0.148,), z=(0, 0, 0.76))
    heights, radii = [-0.33, -0.29, -0.17, -0.07, 0.012], [0.114, 0.126, 0.163, 0.158]
    yield from turned(_RIBS, _WOOD, heights, radii, at=(0, 0, 0.004), z=(0, 0, 0.68))
    yield from turned(Joint.HEAD, _JOINT, (-0.04, 0.03, 0.15), (0.042, 0.046))
    heights, radii = [-0.04, 0.0, 0.09, 0.185], [0.046, 0.075, 0.087]
    yield from turned(_SKULL, _WOOD, heights, radii, (0, 0, 0.026), y=(0, 1, -0.17), z=(0, 0, 1.18))
    heights, radii = [0, 0.014, 0.075], [0.018, 0.012]
    yield from turned(
        _SKULL, _WOOD, heights, radii, (0, 0.03, 0.105), y=(0, 1, -0.1), z=(0, 0, 1.7)
    )
    for side in range(2):
        yield from _arm(side)
        if legs:
            yield from _leg(side)


def _arm(side: int) -> Iterator[Patch]:
    elbow, wrist, hand, outward = ELBOWS[side], WRISTS[side], FINGERS[side], SIDES[side]
    yield from turned(_COLLARS[side], _WOOD, (0, 1), (0.045,), at=(0, -0.05, 0))
    yield from ball(SHOULDERS[side], _JOINT, 0.046)
    yield from _limb(elbow, 0.031, 0.047, 0.043, 0.012)
    yield from ball(elbow, _JOINT, 0.033)
    yield from _limb(wrist, 0.022, 0.040, 0.035, 0.012)
    yield from ball(wrist, _JOINT, 0.023)
    # A mitten whose palm faces the thigh. The thumb shows which way it is turned.
    heights, radii = [0.002, 0.04, 0.125, 0.172], [0.034, 0.046, 0.036]
    yield from turned(hand, _WOOD, heights, radii, x=(0.42, 0, 0))
    tip, axis = (-0.02 * outward, 0.078, 0.06), (0.2 * outward, 0.86, -0.58)
    yield from turned(hand, _WOOD, (0, 0.03, 0.095), (0.012, 0.018), tip, y=axis, z=(0, 0.5, 0.85))


def _leg(side: int) -> Iterator[Patch]:
    knee, ankle = KNEES[side], ANKLES[side]
    yield from ball(knee, _JOINT, 0.067, at=(0, BONES[knee] - 0.008, 0))
    yield from _limb(knee, 0.046, 0.079, 0.070, 0.012)
    yield from ball(knee, _JOINT, 0.047)
    yield from _limb(ankle, 0.028, 0.058, 0.048, 0.016)
    yield from ball(ankle, _JOINT, 0.031)
    # The foot's axis sinks as it narrows, which keeps the sole level.
    heights, radii = [-0.062, -0.03, 0.09, 0.135], [0.035, 0.040, 0.030]
    axes = (1.15, 0, 0), (0, -0.08, 1), (0, -1, 0)
    yield from turned(_FEET[side], _WOOD, heights, radii, (0, -0.043, 0), *axes)
    heights, radii = [-0.035, 0.0, 0.066], [0.034, 0.046]
    yield from turned(_TOE_CAPS[side], _WOOD, heights, radii, y=(0, -0.05, 1), z=(0, -0.55, 0))


def sticks(legs: bool) -> Iterator[Patch]:
    radius = 0.014
    bones = [Joint.SPINE, Joint.CHEST, Joint.NECK, Joint.HEAD, *ELBOWS, *WRISTS, *FINGERS, *HIPS]
    for joint in [*bones, *KNEES, *ANKLES, *TOES] if legs else bones:
        heights = (-radius, 0, BONES[joint], BONES[joint] + radius)
        yield from turned(joint, _INK, heights, (radius,) * 3)
    for collar in _COLLARS:
        yield from turned(collar, _INK, (-0.07, 0, 1, 1.07), (radius,) * 3)
    yield from turned(_SKULL, _INK, (-0.005, 0.185), (0.11,), at=(0, 0, 0.01))
    yield from ball(_SKULL, Finish(0.6), 0.016, at=(0, 0.07, 0.09))


FIGURES: dict[str, Callable[[bool], Iterator[Patch]]] = {"mannequin": mannequin, "sticks": sticks}
