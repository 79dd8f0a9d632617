"""Gives every actor the same body, keeping posture, timing and contacts."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from corpus.motion.model import Joint, Motion, Part
from corpus.motion.rotations import across, dot, length
from studies.avatar.geometry import UP, Array, basis, ease, rotate, unit
from studies.avatar.grounding import ground_height, seated_throughout, sit
from studies.avatar.proportions import (
    ANKLES,
    BONES,
    ELBOWS,
    FEET,
    FINGERS,
    HIPS,
    KNEES,
    PARENT,
    REST,
    SHOULDERS,
    SIDES,
    TOES,
    WRISTS,
)

_LEGS = np.concatenate([KNEES, ANKLES])
_BACK = np.array([Joint.SPINE, Joint.CHEST, Joint.NECK])
_BATCH = 1024  # frames searched for contacts at once
_FACE = 0.07  # metres from the base of the skull up to the middle of the head


def retarget(motion: Motion) -> Motion:
    """The same movement on the standard body, on a floor at height 0, starting over the origin.

    Bones keep their directions and take the standard lengths. Legs and arms are then bent just
    enough that planted feet stay put and that hands still meet each other and the face.
    """
    motion = _with_standing_legs(motion)
    source = motion.positions.astype(float)
    source -= source[0, Joint.PELVIS] * (1 - UP)
    parts = motion.orientations
    bones = source - source[:, PARENT]
    lengths = np.maximum(np.median(length(bones), axis=0), 1e-3)
    stride = BONES[_LEGS].sum() / lengths[_LEGS].sum()
    stature = BONES[_BACK].sum() / lengths[_BACK].sum()

    bones[:, SHOULDERS] = _shoulders(source, parts[:, Part.CHEST], stature)
    bones[:, Joint.HEAD_TOP] = parts[:, Part.HEAD, :, 1]
    bones[:, TOES] = rotate(parts[:, FEET], REST[TOES] - REST[ANKLES])
    bones = unit(bones) * BONES[:, None]
    body = np.empty_like(source)
    body[:, Joint.PELVIS] = source[:, Joint.PELVIS] * stride
    for joint in range(1, len(Joint)):
        body[:, joint] = body[:, PARENT[joint]] + bones[:, joint]

    # Travel and the ankles' paths are scaled alike, so a foot that stood still stands still.
    # The stance narrows or widens with the hips, along the foot's own axis, which is still too.
    wider = BONES[HIPS] - lengths[HIPS] * stride
    ankles = source[:, ANKLES] * stride + parts[:, FEET][..., 0] * (wider * SIDES)[:, None]
    body[..., 1] += _knee_keeping_rise(body, ankles)[:, None]
    forward = parts[:, None, Part.PELVIS, :, 2]
    _reach(body, KNEES, ankles, forward + UP / 2)
    if seated_throughout(body):
        ankles = sit(body, parts[:, FEET])
        _reach(body, KNEES, ankles, forward + UP / 2)
    else:
        body[..., 1] -= ground_height(body, parts[:, FEET], motion.rate)[:, None]

    for start in range(0, motion.frames, _BATCH):
        batch = slice(start, start + _BATCH)
        _keep_contacts(source[batch] * stature, body[batch], parts[batch])
    return replace(motion, positions=body.astype(np.float32))


def _with_standing_legs(motion: Motion) -> Motion:
    """Straight legs that were never measured swing with the pelvis. Stand them under it instead."""
    if motion.measured[:, _LEGS].any():
        return motion
    joints, parts = motion.positions.copy(), motion.orientations.copy()
    thighs, shins = joints[:, KNEES] - joints[:, HIPS], joints[:, ANKLES] - joints[:, KNEES]
    if dot(unit(thighs), unit(shins)).mean() < 0.8:
        return motion
    joints[:, KNEES] = joints[:, HIPS] - length(thighs)[..., None] * UP
    joints[:, ANKLES] = joints[:, KNEES] - length(shins)[..., None] * UP
    joints[:, ANKLES, 1] = joints[:, ANKLES, 1].max(axis=1, keepdims=True)
    left = parts[:, Part.PELVIS, :, 0]
    parts[:, FEET] = basis(np.broadcast_to(UP, left.shape), left)[:, None]
    return replace(motion, positions=joints, orientations=parts)


def _shoulders(source: Array, chest: Array, stature: float) -> Array:
    """From the chest to each shoulder, without the actor's breadth but with any shrug or hunch."""
    from_neck = (source[:, SHOULDERS] - source[:, [Joint.NECK]]) * stature
    offsets = from_neck @ chest
    usual = np.median(offsets, axis=0).T
    standard = (REST[SHOULDERS] - REST[Joint.NECK]).T
    offsets[..., 0] *= np.abs(standard[0]) / max(np.abs(usual[0]).mean(), 1e-3)
    # Rigs disagree on where the neck begins. What no posture could explain is put down to the rig.
    for axis in (1, 2):
        excess = (usual[axis] - standard[axis]).mean()
        offsets[..., axis] -= excess - np.clip(excess, -0.025, 0.025)
    back = unit(source[:, [Joint.NECK]] - source[:, [Joint.CHEST]]) * BONES[Joint.NECK]
    shoulders: Array = back + offsets @ chest.transpose(0, 2, 1)
    return shoulders


def _knee_keeping_rise(body: Array, ankles: Array) -> Array:
    """How far to raise the hips so that reaching `ankles` changes the straighter knee least.

    A straight leg that is shortened by 5 mm bends by 12 degrees, which would change the posture.
    """
    kept, legs = length(body[:, HIPS] - body[:, ANKLES]), body[:, HIPS] - ankles
    upright = unit(legs)[..., 1]
    weights = upright / (BONES[KNEES] + BONES[ANKLES] - kept + 0.005)
    rise: Array = (weights * (kept - length(legs))).sum(1) / ((weights * upright).sum(1) + 1)
    return rise


def _reach(body: Array, hinge: NDArray[np.int_], goal: Array, usual_bend: Array) -> None:
    """Bend a pair of limbs, in place, so that the joints below `hinge` come to `goal`."""
    root, end = body[:, hinge - 1], body[:, hinge + 1]
    upper, lower = BONES[hinge], BONES[hinge + 1]
    # A straight limb does not show which way it would bend.
    bend = across(body[:, hinge] - root, unit(end - root))
    bend += 0.01 * ease(length(bend), 0.02, 0)[..., None] * usual_bend
    axis = unit(goal - root)
    span = np.clip(length(goal - root), np.abs(upper - lower) + 1e-3, upper + lower)
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    out = np.sqrt(np.maximum(upper**2 - along**2, 0))
    body[:, hinge] = root + axis * along[..., None] + unit(across(bend, axis)) * out[..., None]
    body[:, hinge + 1] = root + axis * span[..., None]
    body[:, hinge + 2] += body[:, hinge + 1] - end


def _keep_contacts(source: Array, body: Array, parts: Array) -> None:
    # One pass can leave a gap, where one arm is at full stretch or two contacts pull apart.
    for _ in range(2):
        pull = _contact_pull(source, body, parts[:, Part.HEAD, :, 1])
        _reach(body, ELBOWS, body[:, WRISTS] + pull, -parts[:, None, Part.CHEST, :, 2])


def _contact_pull(source: Array, body: Array, head_up: Array) -> Array:
    """How far to move each hand to be as near the other, and the face, as the actor's was."""

    def gaps(joints: Array) -> tuple[Array, Array]:
        wrists, tips = joints[:, WRISTS], joints[:, FINGERS]
        hands = np.stack([wrists, (wrists + tips) / 2, tips], axis=2)
        face = joints[:, Joint.HEAD] + _FACE * head_up
        between = hands[:, :, :, None] - hands[:, ::-1, None, :]
        return between.reshape(-1, 2, 9, 3), hands - face[:, None, None]

    def pull(wanted: Array, found: Array, touching: float, apart: float) -> tuple[Array, Array]:
        squares = dot(wanted, wanted)
        nearness = 1 / (squares + 1e-4) ** 2
        error = (nearness[..., None] * (wanted - found)).sum(2) / nearness.sum(2)[..., None]
        weight = ease(np.sqrt(squares.min(axis=2)), apart, touching)[..., None]
        return error * weight, weight

    (hands_were, face_was), (hands_are, face_is) = gaps(source), gaps(body)
    to_hand, _ = pull(hands_were, hands_are, 0.08, 0.25)
    to_face, at_face = pull(face_was, face_is, 0.16, 0.32)
    # Two free hands meet half-way; a hand at the face stays, and the other comes all the way.
    both: Array = to_face + to_hand * (1 - at_face) * (1 + at_face[:, ::-1]) / 2
    return both
