"""The body cues of MLBNS (Fourati 6.1, appendix E): each a definition and a track over time.

The tracks reach numerical code only through `Body`, so that the table is cheap to import.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.features.body import Body
    from analysis.features.geometry import Floats

REACH = "reach"  # a length, divided by what the actor's own bones reach
RADIANS = "rad"
RANGE = "fraction of range"

ELBOW_SPLIT = math.pi / 3  # between a round and an angular elbow (Fourati E.4)
SYMMETRY_TOLERANCE = 0.1  # of twice the upper arm's length


@dataclass(frozen=True, eq=False)
class Cue:
    definition: str  # a noun phrase
    track: Callable[[Body], Floats] = field(repr=False)  # (frames,), or (2, frames) to correlate
    unit: str = REACH
    smoothed: bool = False  # whether the track comes smoothed already, as a speed does
    parts: tuple[Cue, ...] = field(default=(), repr=False)  # the two cues that a pair compares


def _sides(pair: Floats) -> Floats:
    both: Floats = (pair[0] + pair[1]) / 2
    return both


def _arm_scale(body: Body) -> float:
    """About the length from shoulder to wrist, but known even where the wrists were not seen."""
    return 2 * body.limb("shoulder", "elbow")


def _reach(limb: float, sideways: float, upward: float) -> float:
    """The mean of a limb's forward, sideways and vertical reach, given where its root lies."""
    return limb + (sideways + upward) / 3


def _upper_body(body: Body) -> float:
    return body.length("pelvis", "neck", "head", "head_top")


def _apart(what: str, *limb: str) -> Cue:
    return Cue(
        f"the distance between the {what}",
        lambda b: (
            b.distance(f"left_{limb[-1]}", f"right_{limb[-1]}")
            / (2 * b.limb(*limb) + b.width(limb[0]))
        ),
    )


def _extension(*limb: str) -> Cue:
    def track(body: Body) -> Floats:
        rise = body.trunk if limb[0] == "shoulder" else 0
        return body.farther(limb[-1]) / _reach(body.limb(*limb), body.width(limb[0]) / 2, rise)

    return Cue(f"the distance from the pelvis to the farther {limb[-1]}", track)


def _hand_to_head(side: str) -> Cue:
    arm = [f"{side}_{joint}" for joint in ("shoulder", "elbow", "wrist", "hand")]

    def track(body: Body) -> Floats:
        reach = _reach(body.length(*arm), body.length("neck", arm[0]), body.length("neck", "head"))
        return body.distance(arm[-1], "head") / reach

    return Cue(f"the distance from the {side} hand to the head", track)


def _symmetry(joint: str) -> Cue:
    return Cue(
        f"the {joint}s' margin of symmetry, in the least symmetric direction",
        lambda b: SYMMETRY_TOLERANCE - b.asymmetry(joint) / _arm_scale(b),
    )


def _crossing(*limb: str) -> Cue:
    def track(body: Body) -> Floats:
        pair = body.pair(limb[-1], 0)
        overlap: Floats = (pair[1] - pair[0]) / body.limb(*limb)
        return overlap

    return Cue(f"the distance by which the left {limb[-1]} lies right of the right one", track)


def _paths(joint: str, axis: int) -> Cue:
    return Cue(
        f"the left and the right {joint}'s {('leftward', 'upward', 'forward')[axis]} position",
        lambda b: b.pair(joint, axis) / _arm_scale(b),
    )


def either_way(cue: Cue) -> Cue:
    return Cue(f"{cue.definition}, to either side", lambda b: abs(cue.track(b)), cue.unit)


def paired(first: Cue, second: Cue) -> Cue:
    def track(body: Body) -> Floats:
        import numpy as np

        return np.array([first.track(body), second.track(body)])

    return Cue(f"{first.definition} and {second.definition}", track, parts=(first, second))


CUES: dict[str, Cue] = {
    "arms-outside": Cue(
        "the arms' extension outside the shoulders", lambda b: _sides(b.arm_spread.outside)
    ),
    "arms-inside": Cue(
        "the arms' extension inside the shoulders", lambda b: _sides(b.arm_spread.inside)
    ),
    "arms-lateral": Cue(
        "the arms' extension outside the shoulders less that inside",
        lambda b: _sides(b.arm_spread.outside - b.arm_spread.inside),
    ),
    "arms-forward": Cue("the arms' forward extension", lambda b: b.arms.forward / b.arm),
    "arms-backward": Cue("the arms' backward extension", lambda b: b.arms.backward / b.arm),
    "arms-sagittal": Cue("the depth of the arms' box", lambda b: b.arms.depth / b.arm),
    "arms-upward": Cue("the arms' upward extension", lambda b: b.arms.upward / (b.trunk + b.arm)),
    "arms-downward": Cue(
        "the arms' downward extension", lambda b: b.arms.downward / (b.trunk + b.arm)
    ),
    "arms-vertical": Cue(
        "the height of the arms' box", lambda b: b.arms.height / (b.trunk + b.arm)
    ),
    "legs-outside": Cue(
        "the legs' extension outside the hips", lambda b: _sides(b.leg_spread.outside)
    ),
    "legs-inside": Cue(
        "the legs' extension inside the hips", lambda b: _sides(b.leg_spread.inside)
    ),
    "legs-lateral": Cue(
        "the legs' extension outside the hips less that inside",
        lambda b: _sides(b.leg_spread.outside - b.leg_spread.inside),
    ),
    "legs-forward": Cue("the legs' forward extension", lambda b: b.legs.forward / b.leg),
    "legs-backward": Cue("the legs' backward extension", lambda b: b.legs.backward / b.leg),
    "legs-sagittal": Cue("the depth of the legs' box", lambda b: b.legs.depth / b.leg),
    "legs-upward": Cue("the legs' upward extension", lambda b: b.legs.upward / b.leg),
    "legs-downward": Cue("the legs' downward extension", lambda b: b.legs.downward / b.leg),
    "legs-vertical": Cue("the height of the legs' box", lambda b: b.legs.height / b.leg),
    "torso-head-forward": Cue(
        "the forward extension of shoulders and head",
        lambda b: b.torso_head.forward / _upper_body(b),
    ),
    "torso-head-backward": Cue(
        "the backward extension of shoulders and head",
        lambda b: b.torso_head.backward / _upper_body(b),
    ),
    "torso-head-sagittal": Cue(
        "the depth of the box of shoulders and head", lambda b: b.torso_head.depth / _upper_body(b)
    ),
    "whole-outside": Cue(
        "each side's larger extension outside, of arm or leg",
        lambda b: _sides(b.whole_spread.outside),
    ),
    "whole-inside": Cue(
        "each side's larger extension inside, of arm or leg",
        lambda b: _sides(b.whole_spread.inside),
    ),
    "whole-forward": Cue("the body's forward extension", lambda b: b.whole.forward / b.leg),
    "whole-backward": Cue("the body's backward extension", lambda b: b.whole.backward / b.leg),
    "whole-sagittal": Cue("the depth of the body's box", lambda b: b.whole.depth / b.leg),
    "whole-vertical": Cue(
        "the height of the body's box", lambda b: b.whole.height / (b.leg + b.trunk + b.arm)
    ),
    "feet-apart": _apart("ankles", "hip", "knee", "ankle"),
    "hands-apart": _apart("hands", "shoulder", "elbow", "wrist", "hand"),
    "elbows-apart": _apart("elbows", "shoulder", "elbow"),
    "right-hand-head": _hand_to_head("right"),
    "left-hand-head": _hand_to_head("left"),
    "hands-symmetry": _symmetry("wrist"),
    "hands-paths-lateral": _paths("wrist", 0),
    "hands-paths-vertical": _paths("wrist", 1),
    "hands-paths-sagittal": _paths("wrist", 2),
    "elbows-symmetry": _symmetry("elbow"),
    "elbows-paths-lateral": _paths("elbow", 0),
    "elbows-paths-vertical": _paths("elbow", 1),
    "elbows-paths-sagittal": _paths("elbow", 2),
    "arms-crossing": _crossing("shoulder", "elbow", "wrist"),
    "feet-crossing": _crossing("hip", "knee", "ankle"),
    "hands-extension": _extension("shoulder", "elbow", "wrist"),
    "elbows-extension": _extension("shoulder", "elbow"),
    "feet-extension": _extension("hip", "knee", "ankle"),
    "torso-lean": Cue(
        "the shoulders' sideways offset from the pelvis",
        lambda b: _sides(b.pair("shoulder", 0)) / b.trunk,
    ),
    "torso-twist": Cue("the chest's turn on the hips", lambda b: b.chest.twist, RADIANS),
    "torso-flexion": Cue("the chest's bow from upright", lambda b: b.chest.flexion, RADIANS),
    "head-lean": Cue("the head's sideways tilt on the chest", lambda b: b.head.lean, RADIANS),
    "head-twist": Cue("the head's turn on the chest", lambda b: b.head.twist, RADIANS),
    "head-flexion": Cue("the head's bow on the chest", lambda b: b.head.flexion, RADIANS),
    "head-raising": Cue("the head's tilt back on the chest", lambda b: -b.head.flexion, RADIANS),
    "elbows-flexion": Cue("the more bent elbow's flexion", lambda b: b.elbows.max(0), RADIANS),
    "elbows-angular": Cue(
        "the more bent elbow's flexion beyond 60 degrees",
        lambda b: (b.elbows.max(0) - ELBOW_SPLIT).clip(0) / (math.pi - ELBOW_SPLIT),
        RANGE,
    ),
    "elbows-round": Cue(
        "the straighter elbow's flexion short of 60 degrees",
        lambda b: (ELBOW_SPLIT - b.elbows.min(0)).clip(0) / ELBOW_SPLIT,
        RANGE,
    ),
    "knees-flexion": Cue("the knees' mean flexion", lambda b: _sides(b.knees), RADIANS),
}
CUES |= {
    f"{name}-size": either_way(CUES[name])
    for name in ("torso-lean", "torso-twist", "head-lean", "head-twist")
}
