"""The canonical body, which every reader yields and everything downstream works on."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from labs.errors import InputError


class MotionError(InputError):
    """A file or a motion cannot be used."""


class Joint(IntEnum):
    """Index into the joint axis of `Motion.positions`. Left and right are the actor's own."""

    PELVIS = 0  # midway between the hip joints
    SPINE = 1  # a third of the way up the back, from the pelvis to the neck
    CHEST = 2  # two thirds of the way
    NECK = 3  # the base of the neck
    HEAD = 4  # the base of the skull
    HEAD_TOP = 5
    LEFT_SHOULDER = 6
    LEFT_ELBOW = 7
    LEFT_WRIST = 8
    LEFT_HAND = 9  # the fingertips of an open hand
    RIGHT_SHOULDER = 10
    RIGHT_ELBOW = 11
    RIGHT_WRIST = 12
    RIGHT_HAND = 13
    LEFT_HIP = 14
    LEFT_KNEE = 15
    LEFT_ANKLE = 16
    LEFT_TOE = 17  # the tip of the foot
    RIGHT_HIP = 18
    RIGHT_KNEE = 19
    RIGHT_ANKLE = 20
    RIGHT_TOE = 21


class Part(IntEnum):
    """Index into the second axis of `Motion.orientations`: what positions alone cannot turn."""

    PELVIS = 0
    CHEST = 1
    HEAD = 2
    LEFT_HAND = 3
    RIGHT_HAND = 4
    LEFT_FOOT = 5
    RIGHT_FOOT = 6


JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)

# Each joint's parent, in the order of `Joint`; -1 for the pelvis.
PARENTS = (-1, 0, 1, 2, 3, 4, 2, 6, 7, 8, 2, 10, 11, 12, 0, 14, 15, 16, 0, 18, 19, 20)


@dataclass(frozen=True)
class Note:
    """A decision taken on the user's behalf, or a fault seen. It never holds a header's text."""

    kind: str  # a short, stable name, such as "units" or "gap"
    text: str
    level: Literal["info", "warning"] = "info"
    start: float | None = None  # seconds, where the note concerns a stretch of the motion
    end: float | None = None


@dataclass(frozen=True, eq=False)
class Motion:
    """One person's movement in metres: right-handed, Y up, at a constant frame rate.

    Every value is finite. What the source did not measure holds a plausible stand-in, so that the
    body can be drawn, and `measured` and `oriented` say where that is so.

    An orientation's columns are the part's left, up and forward axes in the world. All are the
    identity for someone who stands upright facing +Z (so +X is their left), with the feet flat and
    the arms hanging, palms to the thighs, whatever rest pose the source rig had.
    """

    positions: NDArray[np.float32]  # (frames, joints, 3)
    orientations: NDArray[np.float32]  # (frames, parts, 3, 3)
    rate: float  # frames a second
    measured: NDArray[np.bool_]  # (frames, joints): false in long gaps and for absent limbs
    oriented: NDArray[np.bool_]  # (parts,): false where the orientation is only a stand-in
    notes: tuple[Note, ...] = ()

    @property
    def frames(self) -> int:
        return len(self.positions)

    @property
    def duration(self) -> float:
        """Seconds, counting each frame as one interval."""
        return self.frames / self.rate

    def cut(self, start: int, stop: int) -> Self:
        """The frames from `start` up to but without `stop`, as a view."""
        return replace(
            self,
            positions=self.positions[start:stop],
            orientations=self.orientations[start:stop],
            measured=self.measured[start:stop],
        )
