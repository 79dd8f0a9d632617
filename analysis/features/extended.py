"""The extended set: what MLBNS leaves out (Fourati 12.2.3, A.4, A.5), and robust statistics.

No feature has a side: of two limbs, a cue follows the higher, the nearer or the faster one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from analysis.features.catalogue import (
    CHANGE,
    POSTURE,
    STATISTICS,
    Feature,
    Statistic,
    Tags,
    feature,
)
from analysis.features.cues import CUES, RADIANS, REACH, Cue, either_way, paired

if TYPE_CHECKING:
    from analysis.features.body import Body
    from analysis.features.geometry import Floats

    Track = Callable[[Body], Floats]

CONTACT = 0.35  # of the length from shoulder to wrist: about 20 cm

_STATISTICS = STATISTICS | {
    "P10": Statistic("10th percentile of {}.", aspect=POSTURE),
    "P50": Statistic("Median of {}.", aspect=POSTURE),
    "P90": Statistic("90th percentile of {}.", aspect=POSTURE),
    "Range": Statistic("90th less 10th percentile of {}.", aspect=CHANGE),
    "Drift": Statistic(
        "Mean of {} in the clip's last third, less that in its first.", "{}", CHANGE
    ),
    "Rise": Statistic("98th percentile of {}, less its value as the clip begins.", aspect=CHANGE),
    "Fall": Statistic("Value of {} as the clip begins, less its 2nd percentile.", aspect=CHANGE),
    "Tempo": Statistic("Root mean square frequency of {}.", "Hz"),
    "Flutter": Statistic("Root mean square frequency of the rate of change of {}.", "Hz"),
    "Coupling": Statistic("Pearson's correlation between {}.", "r"),
    "Synchrony": Statistic("Pearson's correlation between the rates of change of {}.", "r"),
    "Pace": Statistic("Median speed of {}.", "{}/s"),
    "Burst": Statistic("95th percentile of the speed of {}.", "{}/s"),
    "Sway": Statistic("Root mean square of the waves below 1 Hz in {}."),
    "Swing": Statistic("Root mean square of the waves from 1 to 2 Hz in {}."),
    "Beat": Statistic("Root mean square of the waves from 2 to 4 Hz in {}."),
    "Shake": Statistic("Root mean square of the waves from 4 to 8 Hz in {}."),
    "Jerkiness": Statistic("Mean rate of change of {}, over its mean: low when fluid.", "1/s"),
    "Burstiness": Statistic("Standard deviation of {}, over its mean.", "ratio"),
    "Pauses": Statistic("Share of the clip in which {} is below 0.1.", "share of clip"),
    "Timing": Statistic("Mean time, weighted by {}: low for an early onset.", "share of clip"),
    "Regularity": Statistic("Highest likeness of {} to itself 0.25 to 2.5 s later.", "r"),
}
_LEVELS = "P10 P50 P90 Drift Rise Fall"
_CHANGES = "Range Pace Burst Sway Swing Beat Shake Tempo Flutter"
_OF_SPEED = "P10 P50 P90 Jerkiness Burstiness Pauses Timing Regularity"


def _taken(keys: str, name: str, tags: Tags, cue: Cue) -> list[Feature]:
    found = []
    for key in keys.split():
        taken = _STATISTICS[key]
        if cue.smoothed:
            taken = Statistic(taken.wording, taken.unit)
        found.append(feature(f"{key}-{name}", tags, cue, key, taken))
    return found


def _posture(name: str, tags: Tags, cue: Cue) -> list[Feature]:
    return _taken(f"{_LEVELS} {_CHANGES}", name, tags, cue)


def _sideways(name: str, tags: Tags, cue: Cue) -> list[Feature]:
    """As in MLBNS, posture ignores the side, and change follows the signed cue."""
    return _taken(_LEVELS, name, tags, either_way(cue)) + _taken(_CHANGES, name, tags, cue)


def _pair(
    name: str, tags: Tags, what: str, words: str, both: Track, unit: str = REACH
) -> list[Feature]:
    """A cue of two limbs, as the larger and the smaller value in each frame."""
    more, less = words.split(", ")
    larger = Cue(what.format(more), lambda b: both(b).max(0), unit)
    smaller = Cue(what.format(less), lambda b: both(b).min(0), unit)
    return _posture(f"{name}.Max", tags, larger) + _posture(f"{name}.Min", tags, smaller)


def _speed(name: str, tags: Tags, what: str, track: Track, unit: str = REACH) -> list[Feature]:
    return _taken(_OF_SPEED, name, tags, Cue(what, track, f"{unit}/s", smoothed=True))


def _arm(body: Body) -> float:
    return body.limb("shoulder", "elbow", "wrist")


def _leg(body: Body) -> float:
    return body.limb("hip", "knee", "ankle")


def _shoulders(axis: int) -> Track:
    return lambda b: b.on_chest("left_shoulder", "right_shoulder")[:, axis].mean(0) / b.trunk


def _wrists(body: Body) -> Floats:
    return body.speed("left_wrist", "right_wrist") / _arm(body)


def _head(direction: str) -> Tags:
    return "local", "head", direction


def _torso(direction: str) -> Tags:
    return "local", "torso", direction


def _arms(direction: str, level: str = "local") -> Tags:
    return level, "arms", direction


def _legs(direction: str, level: str = "local") -> Tags:
    return level, "lower-body", direction


_UP, _TURN, _BETWEEN = "vertical-length", "vertical-rotation", "semi-global"
_WHOLE = "global", "whole-body", "3d"

_HEAD = (
    *_posture(
        "Pitch-Head",
        _head(_UP),
        Cue("the head's bow from upright", lambda b: b.gaze.flexion, RADIANS),
    ),
    *_posture("Flexion-Head", _head(_UP), CUES["head-flexion"]),
    *_sideways(
        "Roll-Head",
        _head("lateral"),
        Cue("the head's sideways tilt from upright", lambda b: b.gaze.lean, RADIANS),
    ),
    *_sideways("LRRotation-Head", _head(_TURN), CUES["head-twist"]),
    *_posture(
        "Forward-Head",
        _head("sagittal"),
        Cue("the skull's offset ahead of the neck", lambda b: b.on_chest("head")[0, 2] / b.trunk),
    ),
)

_TORSO = (
    *_posture("Flexion-Torso", _torso(_UP), CUES["torso-flexion"]),
    *_posture(
        "Inclination-Torso",
        _torso("sagittal"),
        Cue("the forward lean of the line from pelvis to neck", lambda b: b.inclination, RADIANS),
    ),
    *_posture(
        "Slump-Torso",
        _torso(_UP),
        Cue(
            "the chest's bow beyond the line from pelvis to neck",
            lambda b: b.chest.flexion - b.inclination,
            RADIANS,
        ),
    ),
    *_sideways("Lateral-Torso", _torso("lateral"), CUES["torso-lean"]),
    *_sideways("LRRotation-Torso", _torso(_TURN), CUES["torso-twist"]),
    *_posture(
        "Raise-Shoulders", _torso(_UP), Cue("the shoulders' height over the neck", _shoulders(1))
    ),
    *_posture(
        "Forward-Shoulders",
        _torso("sagittal"),
        Cue("the shoulders' offset ahead of the neck", _shoulders(2)),
    ),
)

_ARMS = (
    *_pair(
        "Height-Hands",
        _arms(_UP),
        "the {} wrist's height over the pelvis",
        "higher, lower",
        lambda b: b.pair("wrist", 1) / b.trunk,
    ),
    *_pair(
        "Forward-Hands",
        _arms("sagittal"),
        "the {} wrist's offset ahead of the pelvis",
        "front, rear",
        lambda b: b.pair("wrist", 2) / _arm(b),
    ),
    *_pair(
        "ThreeD-Hands.Head",
        _arms("3d", _BETWEEN),
        "the distance from the head to the {} hand",
        "farther, nearer",
        lambda b: b.both("hand", "head") / _arm(b),
    ),
    *_pair(
        "Flexion-Elbows",
        _arms(_UP),
        "the flexion of the {} elbow",
        "more bent, straighter",
        lambda b: b.elbows,
        RADIANS,
    ),
    *_pair(
        "Elevation-Arms",
        _arms("3d"),
        "the {} upper arm's angle from hanging",
        "higher, lower",
        lambda b: b.upper_arms,
        RADIANS,
    ),
    *_pair(
        "Upward-Palms",
        _arms(_UP),
        "the upward facing of the {} palm",
        "more upturned, less upturned",
        lambda b: b.palms,
        "cosine",
    ),
    *_posture(
        "Flexion-Wrists",
        _arms("3d"),
        Cue("the wrists' mean bend", lambda b: b.wrists.mean(0), RADIANS),
    ),
    *_posture("ThreeD-Lhand.RHand", _arms("3d", _BETWEEN), CUES["hands-apart"]),
    *_posture("ThreeD-Lelbow.Relbow", _arms("3d", _BETWEEN), CUES["elbows-apart"]),
    *_posture(
        "Asymmetry-Hands",
        _arms("3d", _BETWEEN),
        Cue(
            "the largest gap, along any axis, between one wrist and the other's reflection",
            lambda b: b.asymmetry("wrist") / _arm(b),
        ),
    ),
    *_taken(
        "Occ",
        "Contact-Hands.Head",
        _arms("3d", _BETWEEN),
        Cue(
            "the margin by which a hand is within 0.35 of the head",
            lambda b: CONTACT - b.both("hand", "head").min(0) / _arm(b),
        ),
    ),
    *_taken(
        "Occ",
        "Contact-Lhand.RHand",
        _arms("3d", _BETWEEN),
        Cue(
            "the margin by which the hands are within 0.35 of each other",
            lambda b: CONTACT - b.distance("left_hand", "right_hand") / _arm(b),
        ),
    ),
)

_LEGS = (
    *_posture("Flexion-Knees", _legs(_UP), CUES["knees-flexion"]),
    *_posture("ThreeD-Lfoot.Rfoot", _legs("3d", _BETWEEN), CUES["feet-apart"]),
    *_posture(
        "ThreeD-Lknee.Rknee",
        _legs("3d", _BETWEEN),
        Cue(
            "the distance between the knees",
            lambda b: b.distance("left_knee", "right_knee") / _leg(b),
        ),
    ),
)

_SPEEDS = (
    *_speed("Speed-Head", _head("3d"), "the head's speed", lambda b: b.speed("head")[0] / b.trunk),
    *_speed(
        "Spin-Head", _head("3d"), "the head's angular speed", lambda b: b.spin("head")[0], RADIANS
    ),
    *_speed(
        "Spin-Torso",
        _torso("3d"),
        "the chest's angular speed",
        lambda b: b.spin("chest")[0],
        RADIANS,
    ),
    *_speed(
        "Speed-Hands.Max", _arms("3d"), "the faster wrist's speed", lambda b: _wrists(b).max(0)
    ),
    *_speed(
        "Speed-Hands.Min", _arms("3d"), "the slower wrist's speed", lambda b: _wrists(b).min(0)
    ),
    *_speed(
        "Speed-Elbows",
        _arms("3d"),
        "the elbows' mean speed",
        lambda b: b.speed("left_elbow", "right_elbow").mean(0) / _arm(b),
    ),
    *_speed(
        "Spin-Hands",
        _arms("3d"),
        "the hands' mean angular speed",
        lambda b: b.spin("left_hand", "right_hand").mean(0),
        RADIANS,
    ),
    *_speed(
        "Speed-Feet",
        _legs("3d"),
        "the ankles' mean speed",
        lambda b: b.speed("left_ankle", "right_ankle").mean(0) / _leg(b),
    ),
    *_speed(
        "Travel", _WHOLE, "the pelvis's speed over the floor", lambda b: b.travel(0, 2) / _leg(b)
    ),
    *_speed(
        "Bounce",
        ("global", "whole-body", _UP),
        "the pelvis's vertical speed",
        lambda b: b.travel(1) / _leg(b),
    ),
)


_COORDINATED = (
    "Pitch-Head",
    "LRRotation-Head",
    "Roll-Head",
    "Flexion-Torso",
    "Raise-Shoulders",
    "Forward-Shoulders",
    "Height-Hands.Max",
    "Height-Hands.Min",
    "Forward-Hands.Max",
    "ThreeD-Lhand.RHand",
    "ThreeD-Lelbow.Relbow",
    "Upward-Palms.Max",
)


def _coordination() -> Iterator[Feature]:
    """How the main cues of the upper body move with one another, which no offset changes."""
    medians = {each.name: each for each in (*_HEAD, *_TORSO, *_ARMS)}
    for one, other in combinations(_COORDINATED, 2):
        first, second = medians[f"P50-{one}"], medians[f"P50-{other}"]
        body = first.body if first.body == second.body else "upper-body"
        pair = paired(first.cue, second.cue)
        yield from _taken("Coupling Synchrony", f"{one}-with-{other}", (_BETWEEN, body, "3d"), pair)


def _event(name: str, tags: Tags, cue: str, unit: str, wording: str) -> Feature:
    """A measure of `walking`. Its cue is the track that shows it best."""
    return feature(name, tags, CUES[cue], name.split("-")[0], Statistic(wording, unit))


_GAIT, _COUPLING = _legs("3d", _BETWEEN), (_BETWEEN, "torso", _TURN)
_FIT = "R² of the line that gives the shoulders' yaw from the hips', {}."
_SLOPE = "Slope of the line that gives the shoulders' yaw from the hips', {}."
_EVENTS = (
    _event("Duration", _WHOLE, "whole-vertical", "s", "Length of the clip."),
    *(
        _event(f"{name}-Gait", _GAIT, "feet-apart", unit, wording)
        for name, unit, wording in (
            ("Cadence", "1/s", "Steps a second while walking or running."),
            ("Unevenness", "ratio", "Standard deviation of the steps' durations, over their mean."),
            ("StepLength", REACH, "How far one ankle is ahead of the other as a step lands."),
            ("StepWidth", REACH, "How far apart the ankles are sideways as a step lands."),
        )
    ),
    *(
        _event(f"{name}-Shoulders.Hips", _COUPLING, "torso-twist", "ratio", wording)
        for name, wording in (
            ("StraightFit", _FIT.format("walking straight")),
            ("StraightSlope", _SLOPE.format("walking straight")),
            ("TurnFit", _FIT.format("in turns")),
            ("TurnSlope", _SLOPE.format("in turns")),
        )
    ),
    *(
        _event(f"{name}-Turn", _head(_TURN), "head-twist", unit, wording)
        for name, unit, wording in (
            ("HeadLead", RADIANS, "Farthest that the head turns on the chest, into a turn."),
            ("HeadLeadTime", "s", "Time from a turn's onset until the head leads most."),
        )
    ),
)

EXTENDED = (*_HEAD, *_TORSO, *_ARMS, *_LEGS, *_SPEEDS, *_coordination(), *_EVENTS)
