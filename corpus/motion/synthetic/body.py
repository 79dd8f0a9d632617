"""What an action controls, and the inverse kinematics that turn it into bone rotations."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from corpus.motion.rotations import Array, about, across, unit
from corpus.motion.synthetic.curves import smooth_under, soft_min
from corpus.motion.synthetic.mark import ROOT_NAME
from corpus.motion.synthetic.skeleton import SIDE_NAMES, SIDES, SPINE, Bone, Build

X, Y, Z = range(3)
YAW, PITCH, ROLL = range(3)  # positive: to the left, forward and down, left side up
FLEX, ABDUCT, TWIST, ELBOW, PRONATE, WRIST = range(6)  # twist and pronation are inward

_SIDE = SIDES[:, None]

# How much of the chest's turn against the pelvis each bone of the back has taken up.
_BACK_SHARES = (0.2, 0.45, 0.75, 1.0)


@dataclass(eq=False)
class Pose:
    """Metres and degrees. Frames come last, and what has two sides has them first.

    The angles of the trunk, the head and the arms are taken against gravity and the heading, not
    against the bone above, so that arms hang and eyes stay level unless an action says otherwise.
    """

    times: Array
    place: Array  # (3, frames): the pelvis; Y is only its bob, about a level that the legs decide
    heading: Array
    pelvis: Array  # (3, frames): yaw, pitch, roll
    chest: Array
    head: Array
    shrug: Array  # (2, frames)
    hunch: Array  # (2, frames): the collarbones, forward
    arms: Array  # (2, 6, frames)
    on_thigh: Array  # (2, frames): from 0, the hand is free, to 1, it lies on the thigh
    feet: Array  # (2, 3, frames): the point of the sole under the ankle, were the foot flat
    foot_yaw: Array  # (2, frames), in the world
    toe_lift: Array  # (2, frames): the foot rocks on its heel
    heel_lift: Array  # (2, frames): the foot rocks on its ball
    tiptoe: Array  # (2, frames): the toes rock on their tip
    knees: Array  # (2, frames): the least flexion

    def window(self, start: float, end: float) -> Self:
        """A view of these seconds, with its own clock."""
        part = slice(*np.searchsorted(self.times, [start, end]))
        view = type(self)(*(getattr(self, field.name)[..., part] for field in fields(self)))
        view.times = view.times - start
        return view


def _attitude(heading: Array, angles: Array) -> Array:
    yaw = about(Y, heading + angles[YAW])
    return yaw @ about(X, angles[PITCH]) @ about(Z, angles[ROLL])


def _limb(span: Array, hinge: Array, upper: float, lower: float, bend: int) -> tuple[Array, Array]:
    """Rotations of two bones that cover `span`, folding about the axis nearest to `hinge`.

    A `bend` of 1 puts the middle joint in front, as a knee; -1 puts it behind, as an elbow.
    """
    up = -unit(span)
    left = unit(across(hinge, up))
    frame = np.stack([left, up, np.cross(left, up)], axis=-1)
    length = np.linalg.norm(span, axis=-1)

    def angle(near: float, far: float) -> Array:
        cosine = (near**2 + length**2 - far**2) / (2 * near * length)
        degrees: Array = bend * np.degrees(np.arccos(np.clip(cosine, -1, 1)))
        return degrees

    return frame @ about(X, -angle(upper, lower)), frame @ about(X, angle(lower, upper))


def _feet(pose: Pose, build: Build) -> tuple[Array, Array, Array]:
    """The ankles, and the rotations of feet and toes, such that the point of contact stays put."""
    facing = about(Y, pose.foot_yaw)
    ankle = (
        np.array([0, build.ankle, 0])
        + (np.eye(3) - about(X, -pose.toe_lift)) @ build.heel
        + (np.eye(3) - about(X, pose.heel_lift)) @ build.ball
        + (np.eye(3) - about(X, pose.tiptoe)) @ build.toes
    )
    return (
        pose.feet.swapaxes(1, 2) + (facing @ ankle[..., None])[..., 0],
        facing @ about(X, pose.heel_lift - pose.toe_lift),
        facing @ about(X, pose.tiptoe - pose.toe_lift),
    )


def _pelvis_height(pose: Pose, build: Build, to_ankles: Array, rate: float) -> Array:
    """As high as both legs allow."""
    level = to_ankles[..., X] ** 2 + to_ankles[..., Z] ** 2

    def ceilings(knee: Array) -> Array:
        fold = 2 * build.thigh * build.shank * np.cos(np.radians(knee))
        reach = build.thigh**2 + build.shank**2 + fold
        heights: Array = to_ankles[..., Y] + np.sqrt(np.maximum(reach - level, 0.01))
        return heights

    left, right = ceilings(pose.knees)
    height = smooth_under(np.minimum(left, right) - pose.place[Y], 0.15 * rate) + pose.place[Y]
    # Smoothing may have asked for more leg than there is, and a knee that locks snaps.
    left, right = ceilings(np.full(1, 3.0))
    return soft_min(height, soft_min(left, right, 0.002), 0.002)


def solve(pose: Pose, build: Build, root: Bone, rate: float) -> tuple[Array, dict[str, Array]]:
    """The pelvis's path, and each bone's rotations in the world."""
    turned = {ROOT_NAME: _attitude(pose.heading, pose.pelvis)}
    ankles, feet, toes = _feet(pose, build)
    pelvis = pose.place.T * [1, 0, 1]
    left = turned[ROOT_NAME][..., X]
    to_hips = build.hip * _SIDE[..., None] * left
    pelvis[:, Y] = _pelvis_height(pose, build, ankles - pelvis - to_hips, rate)
    hips = pelvis + to_hips
    thighs, shanks = _limb(ankles - hips, feet[..., X] + 0.6 * left, build.thigh, build.shank, 1)

    bone, at, chest = root, pelvis, turned[ROOT_NAME]
    for name, share in zip(SPINE, _BACK_SHARES, strict=True):
        bone = bone.children[0]
        at = at + chest @ bone.offset
        angles = pose.pelvis + share * (pose.chest - pose.pelvis)
        chest = turned[name] = _attitude(pose.heading, angles)
    turned["Neck"] = _attitude(pose.heading, 0.45 * pose.chest + 0.55 * pose.head + [[0], [6], [0]])
    turned["Head"] = _attitude(pose.heading, pose.head)
    collars = chest @ about(Y, -_SIDE * pose.hunch) @ about(Z, _SIDE * pose.shrug)
    shoulders = np.stack(
        [
            at + chest @ collar.offset + rotations @ collar.children[0].offset
            for collar, rotations in zip(bone.children[:0:-1], collars, strict=True)
        ]
    )
    lap = hips + thighs @ np.array([0, -0.45 * build.thigh, 0.25 * build.thigh])
    lap += 0.45 * to_hips
    limbs = {"Hip": thighs, "Knee": shanks, "Ankle": feet, "Toe": toes, "Collar": collars}
    limbs |= _arms(pose, build, lap - shoulders, thighs)
    for joint, both in limbs.items():
        turned |= {side + joint: one for side, one in zip(SIDE_NAMES, both, strict=True)}
    return pelvis, turned


def _arms(pose: Pose, build: Build, to_lap: Array, thighs: Array) -> dict[str, Array]:
    flex, abduct, twist, elbow, pronate, wrist = pose.arms.swapaxes(0, 1)
    upper: Array = (
        about(Y, pose.heading + pose.chest[YAW])
        @ about(Z, 0.5 * pose.chest[ROLL])
        @ about(X, -flex)
        @ about(Z, _SIDE * abduct)
        @ about(Y, -_SIDE * twist)
    )
    lower: Array = upper @ about(X, soft_min(-elbow, -4.0, 3.0))
    weight = pose.on_thigh
    if weight.any():
        free = -build.upper_arm * upper[..., Y] - build.forearm * lower[..., Y]
        far = np.linalg.norm(to_lap, axis=-1, keepdims=True)
        lap = to_lap / far * soft_min(far, 0.97 * (build.upper_arm + build.forearm), 0.01)
        span = free + weight[..., None] * (lap - free)
        upper, lower = _limb(span, upper[..., X], build.upper_arm, build.forearm, -1)
        slope = np.degrees(np.arcsin(lower[..., Y, Y]) - np.arcsin(thighs[..., Y, Y]))
        pronate, wrist = pronate + weight * (70 - pronate), wrist + weight * (-6 - slope - wrist)
    hand = lower @ about(Y, -_SIDE * pronate) @ about(Z, -_SIDE * wrist)
    return {"Shoulder": upper, "Elbow": lower, "Wrist": hand}
