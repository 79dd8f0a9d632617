"""Bernhardt's features (3.4, 5.2): channels crossed with statistics, by stretch of the action.

`analysis.features.channels` computes them, in the order of these tables.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from analysis.features.catalogue import CHANGE, DYNAMICS, POSTURE, Feature
from analysis.features.cues import RADIANS, Cue

if TYPE_CHECKING:
    from analysis.features.body import Body
    from analysis.features.geometry import Floats

SIDES, JOINTS = ("left", "right"), ("elbow", "wrist", "knee", "ankle")
_PLACES = {"outward": "lateral", "upward": "vertical", "forward": "sagittal"}
_RATES = {"speed": "arms/s", "acceleration": "arms/s²", "jerk": "arms/s³"}
CHANNELS = (
    *((f"{s} {joint}", what) for s in SIDES for joint in JOINTS for what in (*_PLACES, *_RATES)),
    *(("head", what) for what in ("pitch", "roll", *_RATES)),
    ("body", "energy"),
)
STATISTICS = {"Median": "Median", "SD": "Standard deviation", "Min": "Least", "Max": "Greatest"}
STRETCHES = {
    "Action": "the whole action",
    "Opening": "its first stroke",
    "Middle": "what lies between its first and last strokes",
    "Closing": "its last stroke",
}


def _track(channel: int, body: Body) -> Floats:
    from analysis.features.channels import by_frame

    return by_frame(body.motion, channel)


def _cue(at: int, joint: str, what: str) -> Cue:
    units = {**dict.fromkeys(_PLACES, "arms"), **_RATES, "energy": "arms²/s²"}
    name = f"{what} place" if what in _PLACES else what
    return Cue(f"the {name} of the {joint}", partial(_track, at), units.get(what, RADIANS))


_CUES = {channel: _cue(at, *channel) for at, channel in enumerate(CHANNELS)}


def _stretch(stretch: str, over: str) -> list[Feature]:
    def one(measure: str, joint: str, what: str, wording: str, unit: str = "") -> Feature:
        cue, moving = _CUES[joint, what], what in (*_RATES, "energy")
        return Feature(
            f"{measure}-{what.title()}-{joint.title().replace(' ', '')}-{stretch}",
            "global" if joint == "body" else "local",
            joint,
            _PLACES.get(what, "3d"),
            measure,
            DYNAMICS if moving else CHANGE if measure == "SD" else POSTURE,
            unit or cue.unit,
            f"{wording.format(cue.definition)}, over {over}.",
            cue,
            measure,
        )

    return [
        *(one(k, *each, f"{v} value of {{}}") for k, v in STATISTICS.items() for each in CHANNELS),
        one("Mean", "body", "energy", "Mean of {}"),
        one("Threshold", "body", "energy", "The level that cuts {} into most strokes"),
        one("Length", "body", "energy", "The time for which {} is followed", "s"),
        *(
            one("Lag", f"{side} wrist", "speed", "How long after the elbow's {} peaks", "s")
            for side in SIDES
        ),
    ]


BERNHARDT = tuple(each for item in STRETCHES.items() for each in _stretch(*item))
BLOCK = len(BERNHARDT) // len(STRETCHES)  # the features of one stretch
