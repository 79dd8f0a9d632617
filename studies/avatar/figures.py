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

_WOOD, _JOINT, _INK = Finish(0.80, 1.0), Finish(0.64, 1.1), Finish(0.20)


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
    yield from turned(
        _BASIN, _WOOD, (-0.085, -0.02, 0.09, 0.125), (0.135, 0.16, 0.118), z=(0, 0, 0.7)
    )
    yield from turned(_WAIST, _JOINT, (-0.13, 0, 0.13), (0.105, 0.112), z=(0, 0, 0.74))
    yield from turned(
        _RIBS,
        _WOOD,
        (-0.335, -0.305, -0.18, -0.07, 0.005),
        (0.112, 0.128, 0.168, 0.152),
        at=(0, 0, 0.008),
        z=(0, 0, 0.68),
    )
    yield from turned(Joint.HEAD, _JOINT, (-0.04, 0.04, 0.14), (0.04, 0.048))
    yield from turned(
        _SKULL,
        _WOOD,
        (-0.042, 0.0, 0.09, 0.185),
        (0.047, 0.075, 0.088),
        at=(0, 0, 0.024),
        y=(0, 1, -0.17),
        z=(0, 0, 1.18),
    )
    yield from turned(
        _SKULL,
        _WOOD,
        (0, 0.012, 0.075),
        (0.017, 0.012),
        at=(0, 0.026, 0.104),
        y=(0, 1, -0.14),
        z=(0, 0, 1.7),
    )
    for index, (side, shoulder, collar) in enumerate(zip(SIDES, SHOULDERS, _COLLARS, strict=True)):
        elbow, wrist, fingers = shoulder + 1, shoulder + 2, shoulder + 3
        yield from turned(collar, _WOOD, (0.05, 0.45, 1.15), (0.042, 0.046))
        yield from ball(shoulder, _JOINT, 0.047)
        yield from _limb(elbow, 0.031, 0.047, 0.043, 0.012)
        yield from ball(elbow, _JOINT, 0.033)
        yield from _limb(wrist, 0.022, 0.040, 0.035, 0.012)
        yield from ball(wrist, _JOINT, 0.023)
        # The palm faces the thigh, and the fingers curl a little that way.
        yield from turned(fingers, _WOOD, (0.07, 0.11, 0.172), (0.046, 0.038), x=(0.42, 0, 0))
        yield from turned(
            fingers,
            _WOOD,
            (0.002, 0.04, 0.115),
            (0.034, 0.046),
            at=(-0.016 * side, 0, 0),
            x=(0.32, 0, 0),
            y=(0.18 * side, 1, 0),
        )
        yield from turned(
            fingers,
            _WOOD,
            (0, 0.03, 0.085),
            (0.011, 0.018),
            at=(-0.018 * side, 0.08, 0.058),
            y=(0.18 * side, 0.88, -0.54),
            z=(0, 0.5, 0.85),
        )
        if legs:
            yield from _leg(KNEES[index], _FEET[index], _TOE_CAPS[index])


def _leg(knee: int, foot: int, toes: int) -> Iterator[Patch]:
    ankle = knee + 1
    yield from ball(knee, _JOINT, 0.066, at=(0, BONES[knee], 0))
    yield from _limb(knee, 0.046, 0.079, 0.070, 0.0)
    yield from ball(knee, _JOINT, 0.047)
    yield from _limb(ankle, 0.028, 0.058, 0.048, 0.016)
    yield from ball(ankle, _JOINT, 0.031)
    # The foot's axis sinks as it narrows, which keeps the sole level.
    yield from turned(
        foot,
        _WOOD,
        (-0.06, -0.03, 0.05, 0.145),
        (0.036, 0.040, 0.028),
        at=(0, -0.044, 0),
        y=(0, -0.075, 1),
        z=(0, -1, 0),
        x=(1.05, 0, 0),
    )
    yield from turned(
        toes, _WOOD, (-0.075, 0.02, 0.068), (0.045, 0.044), y=(0, -0.03, 1), z=(0, -0.52, 0)
    )


def sticks(legs: bool) -> Iterator[Patch]:
    radius = 0.014
    bones = [Joint.SPINE, Joint.CHEST, Joint.NECK, Joint.HEAD, *ELBOWS, *WRISTS, *FINGERS, *HIPS]
    for joint in [*bones, *KNEES, *ANKLES, *TOES] if legs else bones:
        heights = (-radius, 0, BONES[joint], BONES[joint] + radius)
        yield from turned(joint, _INK, heights, (radius,) * 3)
    for collar in _COLLARS:
        yield from turned(collar, _INK, (-0.07, 0, 1, 1.07), (radius,) * 3)
    yield from turned(_SKULL, _INK, (-0.005, 0.185), (0.11,), at=(0, 0, 0.01))
    yield from turned(
        _SKULL, _INK, (0, 0.11, 0.12), (0.01, 0.01), at=(0, 0.07, 0), y=(0, 0, 1), z=(0, -1, 0)
    )


FIGURES: dict[str, Callable[[bool], Iterator[Patch]]] = {"mannequin": mannequin, "sticks": sticks}
