"""Orientations from positions, and plausible joints where the source has none."""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats
from corpus.motion.model import Part
from corpus.motion.names import SIDES
from corpus.motion.recipes import POINTS
from corpus.motion.rotations import (
    FORWARD,
    LEFT,
    UP,
    Array,
    about,
    basis,
    cross,
    typical,
    unit,
)

# Shares of stature.
HEAD_SHARE, HAND_SHARE = 0.1, 0.105
TOE_OFFSET = np.array([0.0, -0.04, 0.115])  # from the ankle, in the foot's axes


def foot_slope(heights: Array, insteps: Array) -> float:
    """Degrees by which the line from ankle to toe falls while the ankle is lowest, so flat."""
    low = np.argsort(heights)[: len(heights) // 8 + 1]
    slope = -np.degrees(np.arcsin(typical(unit(insteps[low])[:, 1])))
    return float(np.clip(slope, 5, 45)) if slope == slope else 20.0


def levelled(instep: Array, slope: float) -> Array:
    """A foot's orientation, from one whose forward axis runs from the ankle to the toe."""
    return instep @ about(LEFT, -slope)


def complete(
    points: Floats,
    present: NDArray[np.bool_],
    orientations: Floats,
    oriented: NDArray[np.bool_],
    stature: float,
) -> NDArray[np.bool_]:
    """Fill in, in place, the points that are not `present` and the parts not `oriented`.

    Returns which parts' orientations now rest on measurements.
    """
    at = {name: points[:, index] for index, name in enumerate(POINTS[: len(present)])}
    known = {name for name, there in zip(POINTS, present, strict=False) if there}
    real = oriented.copy()

    def orient(part: Part, axes: Array, *needs: str) -> None:
        if not oriented[part]:
            orientations[:, part], real[part] = axes, known.issuperset(needs)

    def place(joint: str, parent: str, part: Part, offset: Array | list[float]) -> None:
        if joint not in known:
            at[joint][:] = at[parent] + orientations[:, part] @ (np.array(offset) * stature)

    shoulders = at["left_shoulder"] - at["right_shoulder"]
    hips = at["left_hip"] - at["right_hip"] if known >= {"left_hip", "right_hip"} else shoulders
    orient(Part.PELVIS, basis(LEFT, hips, UP, at["spine"] - at["pelvis"]), "left_hip", "right_hip")
    orient(Part.CHEST, basis(UP, at["neck"] - at["chest"], LEFT, shoulders))
    chest = orientations[:, Part.CHEST]

    place("head", "neck", Part.CHEST, [0, 0.055, 0])
    crown = at["head_top"] - at["head"] if "head_top" in known else at["head"] - at["neck"]
    if known >= {"left_ear", "right_ear"}:
        ears = at["left_ear"] - at["right_ear"]
        if "nose" in known:
            gaze = at["nose"] - (at["left_ear"] + at["right_ear"]) / 2
            orient(Part.HEAD, basis(LEFT, ears, FORWARD, gaze))
        else:
            orient(Part.HEAD, basis(LEFT, ears, UP, crown), "head_top")
    elif "nose" in known:
        orient(Part.HEAD, basis(UP, crown, FORWARD, at["nose"] - at["head"]), "head", "head_top")
    else:
        orient(Part.HEAD, basis(UP, crown, LEFT, chest[..., LEFT]), "nose")
    place("head_top", "head", Part.HEAD, [0, HEAD_SHARE, 0])

    for side, outwards in zip(SIDES, (1, -1), strict=True):
        shoulder, elbow, wrist, hand, thumb, hip, knee, ankle, toe, heel = (
            f"{side}_{joint}"
            for joint in "shoulder elbow wrist hand thumb hip knee ankle toe heel".split()  # noqa: SIM905
        )
        part = Part[hand.upper()]
        forearm = at[elbow] - at[wrist]
        along = at[wrist] - at[hand] if hand in known else forearm
        if thumb in known:
            orient(part, basis(UP, along, FORWARD, at[thumb] - at[wrist]), hand)
        else:
            orient(
                part,
                basis(
                    UP,
                    along,
                    LEFT,
                    hinge(at[shoulder] - at[elbow], forearm, -chest[..., LEFT]) * -1,
                ),
                thumb,
            )
        place(hand, wrist, part, [0, -HAND_SHARE, 0])

        part = Part[f"{side}_foot".upper()]
        place(hip, "pelvis", Part.PELVIS, [0.053 * outwards, 0, 0])
        place(knee, hip, Part.PELVIS, [0, -0.245, 0])
        place(ankle, knee, Part.PELVIS, [0, -0.245, 0])
        shin = at[knee] - at[ankle]
        left = hinge(at[hip] - at[knee], shin, orientations[:, Part.PELVIS, :, LEFT])
        if known >= {toe, heel}:
            orient(part, basis(FORWARD, at[toe] - at[heel], LEFT, left))
        elif toe in known:
            instep = at[toe] - at[ankle]
            slope = foot_slope(at[ankle][:, 1], instep)
            orient(part, levelled(basis(FORWARD, instep, LEFT, left), slope), ankle)
        else:
            orient(part, basis(UP, shin, LEFT, left), toe)
        place(toe, ankle, part, TOE_OFFSET)
    return real


def hinge(upper: Array, lower: Array, usual: Array) -> Array:
    """The axis that a limb bends about, giving way to its `usual` one as the limb straightens."""
    return cross(unit(upper), unit(lower)) + 0.3 * usual
