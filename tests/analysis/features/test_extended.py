"""The extended set on the puppet: trunk 0.6 m, shoulder to wrist 0.6, hip to ankle 0.8."""

from dataclasses import replace
from math import atan2, cos, hypot, pi, sin, sqrt

import numpy as np
import pytest

from analysis.features.sets import SETS
from corpus.motion.model import Joint

pytestmark = pytest.mark.filterwarnings("error")

TIME = np.arange(481) / 60
QUARTER = pi / 2

POSES = {
    "bowed": (
        {"pelvis_x": 0.2, "head_x": 0.3},
        {
            "Pitch-Head": 0.5,
            "Flexion-Head": 0.3,
            "Flexion-Torso": 0.2,
            "Inclination-Torso": 0.2,
            "Slump-Torso": 0,
        },
    ),
    "slumped": (
        {"chest_x": 0.6, "neck_x": 0.5},
        {
            "Slump-Torso": 0.6 - atan2(0.2 * sin(0.6), 0.4 + 0.2 * cos(0.6)),
            "Forward-Head": 0.1 * sin(0.5) / hypot(0.2 * sin(0.6), 0.4 + 0.2 * cos(0.6)),
        },
    ),
    "leaning": (
        {"spine_z": 0.2, "head_z": 0.1},
        {
            "Roll-Head": 0.3,
            "Lateral-Torso": 0.4 * sin(0.2) / hypot(0.4 * sin(0.2), 0.2 + 0.4 * cos(0.2)),
        },
    ),
    "twisted": (
        {"chest_y": -0.4, "head_y": -0.3},
        {"LRRotation-Torso": 0.4, "LRRotation-Head": 0.3},
    ),
    "one arm ahead": (
        {"left_shoulder_x": -QUARTER},
        {
            "Height-Hands.Max": 1,
            "Height-Hands.Min": 0,
            "Forward-Hands.Max": 1,
            "Forward-Hands.Min": 0,
            "Elevation-Arms.Max": QUARTER,
            "Elevation-Arms.Min": 0,
            "ThreeD-Hands.Head.Max": hypot(0.2, 0.9) / 0.6,
            "ThreeD-Hands.Head.Min": hypot(0.2, 0.1, 0.8) / 0.6,
            "ThreeD-Lhand.RHand": hypot(0.4, 0.8, 0.8) / 2,
            "ThreeD-Lelbow.Relbow": hypot(0.4, 0.3, 0.3),
            "Asymmetry-Hands": 1,
        },
    ),
    "one palm up": (
        {"right_elbow_x": -QUARTER, "right_wrist_y": -QUARTER, "left_wrist_z": 0.4},
        {
            "Flexion-Elbows.Max": QUARTER,
            "Flexion-Elbows.Min": 0,
            "Upward-Palms.Max": 1,
            "Upward-Palms.Min": -sin(0.4),
            "Flexion-Wrists": 0.2,
        },
    ),
    "one knee up": (
        {"left_hip_x": -QUARTER, "left_knee_x": QUARTER},
        {
            "Flexion-Knees": QUARTER / 2,
            "ThreeD-Lknee.Rknee": hypot(0.2, 0.4, 0.4) / 0.8,
            "ThreeD-Lfoot.Rfoot": hypot(0.2, 0.4, 0.4) / 1.8,
        },
    ),
}
SHRUG = {"Raise-Shoulders": 0.1, "Forward-Shoulders": 0.05}
SPEEDS = {
    "arms": (
        {"left_shoulder_x": TIME, "right_shoulder_x": 0.5 * TIME},
        {"Speed-Hands.Max": 1, "Speed-Hands.Min": 0.5, "Speed-Elbows": 0.375, "Spin-Hands": 0.75},
    ),
    "trunk": (
        {"pelvis_y": 2 * TIME, "chest_x": 0.1 * TIME, "head_x": 0.05 * TIME},
        {"Spin-Torso": 0.1, "Spin-Head": 0.15},
    ),
    "neck and leg": (
        {"neck_x": 0.3 * TIME, "left_hip_x": TIME},
        {"Speed-Head": 0.05, "Speed-Feet": 0.5},
    ),
}
TRAVEL = {"Travel": 1.25, "Bounce": 0.25}


@pytest.fixture
def extended(measure):
    return lambda motion: measure(motion, ["extended"])


def assert_values(values, expected, prefix="", **tolerance):
    found = {name: values[prefix + name] for name in expected}
    assert found == pytest.approx(expected, **(tolerance or {"abs": 1e-3}))


@pytest.mark.parametrize("case", POSES | SPEEDS)
def test_cues(puppet, extended, case):
    turns, expected = (POSES | SPEEDS)[case]
    assert_values(extended(puppet(len(TIME), **turns)), expected, "P50-")


def test_a_shrug(puppet, extended):
    motion = puppet()
    motion.positions[:, [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] += (0, 0.06, 0.03)
    assert_values(extended(motion), SHRUG, "P50-")


def test_travel(puppet, extended):
    motion = puppet(len(TIME))
    motion.positions[:] += np.outer(TIME, (0.6, -0.2, 0.8))[:, None]
    assert_values(extended(motion), TRAVEL, "P50-")


def test_the_tables_above_cover_every_cue():
    covered = {name for _, expected in (POSES | SPEEDS).values() for name in expected}
    medians = {name[4:] for name in SETS["extended"].names if name.startswith("P50-")}
    assert medians == covered | SHRUG.keys() | TRAVEL.keys()


def test_contact(puppet, extended):
    def share(name, **turns):
        held = {joint: angle * (TIME < 2) for joint, angle in turns.items()}
        return extended(puppet(len(TIME), **held))[f"Occ-Contact-{name}"]

    clap = {"left_shoulder_z": -0.25, "right_shoulder_z": 0.25}
    assert share("Lhand.RHand", **clap) == pytest.approx(0.25, abs=0.01)
    assert share("Hands.Head", **clap) == 0
    face = {"left_shoulder_x": -1, "left_elbow_x": -2.6, "left_elbow_z": -0.4}
    assert share("Hands.Head", **face) == pytest.approx(0.25, abs=0.01)


def test_measures_of_a_wave(puppet, extended):
    size, omega = 0.2, 2 * pi * 1.5
    values = extended(puppet(len(TIME), head_x=0.1 - size * np.cos(omega * TIME)))
    tenth = size * sin(0.4 * pi)
    expected = {
        "P10": 0.1 - tenth,
        "P50": 0.1,
        "P90": 0.1 + tenth,
        "Range": 2 * tenth,
        "Drift": 0,
        "Pace": size * omega * sin(pi / 4),
        "Burst": size * omega * sin(0.95 * pi / 2),
        "Sway": 0,
        "Swing": size / sqrt(2),
        "Beat": 0,
        "Shake": 0,
        "Tempo": 1.5,
        "Flutter": 1.5,
    }
    found = {name: values[f"{name}-Pitch-Head"] for name in expected}
    assert found == pytest.approx(expected, rel=0.02, abs=0.006)
    # The head's angular speed is the size of a sine.
    expected = {
        "Burstiness": sqrt(pi**2 / 8 - 1),
        "Jerkiness": omega,
        "Timing": 0.5,
        "Regularity": 1,
    }
    found = {name: values[f"{name}-Spin-Head"] for name in expected}
    assert found == pytest.approx(expected, rel=0.03)
    assert values["Duration"] == pytest.approx(481 / 60)


@pytest.mark.parametrize(("hertz", "band"), [(0.5, "Sway"), (3, "Beat"), (5, "Shake")])
def test_a_wave_falls_in_its_band(puppet, extended, hertz, band):
    values = extended(puppet(len(TIME), head_x=0.1 * np.cos(2 * pi * hertz * TIME)))
    sizes = {name: values[f"{name}-Pitch-Head"] for name in ("Sway", "Swing", "Beat", "Shake")}
    blur = (2 * pi * hertz * 0.04) ** 2 / 2
    assert sizes.pop(band) == pytest.approx((1 + blur) * np.exp(-blur) * 0.1 / sqrt(2), rel=0.02)
    assert max(sizes.values()) < 0.004


def test_measures_of_one_early_nod(puppet, extended):
    values = extended(puppet(len(TIME), head_x=np.interp(TIME, [0.5, 2.5], [0.1, 0.7])))
    assert_values(values, {"Rise-Pitch-Head": 0.6, "Fall-Pitch-Head": 0})
    expected = {
        "Drift-Pitch-Head": 0.6 * 1.5 / (8 / 3),
        "Pauses-Spin-Head": 0.75,
        "Timing-Spin-Head": 1.5 / 8,
        "Regularity-Spin-Head": 0,
    }
    assert_values(values, expected, abs=0.01)


def test_coordination(puppet, extended):
    slow, fast = np.sin(2 * pi * TIME / 2), np.sin(2 * pi * TIME)
    values = extended(puppet(len(TIME), spine_x=0.1 * slow, head_x=0.1 * fast))
    expected = {"Coupling": 1 / sqrt(2), "Synchrony": 1 / sqrt(5)}
    found = {name: values[f"{name}-Pitch-Head-with-Flexion-Torso"] for name in expected}
    assert found == pytest.approx(expected, abs=0.01)
    assert np.isnan(values["Coupling-Pitch-Head-with-Raise-Shoulders"])


def walk(puppet, **turns):
    swing = 0.4 * np.sin(2 * pi * 0.75 * TIME)
    return puppet(len(TIME), left_hip_x=swing, right_hip_x=-swing, **turns)


def test_a_straight_walk(puppet, extended):
    sway = 0.1 * np.sin(2 * pi * 0.75 * TIME)
    values = extended(walk(puppet, pelvis_y=sway, chest_y=-1.5 * sway))
    expected = {
        "Cadence-Gait": 1.5,
        "Unevenness-Gait": 0,
        "StepLength-Gait": 2 * sin(0.4),
        "StepWidth-Gait": 0.25,
        "StraightFit-Shoulders.Hips": 1,
        "StraightSlope-Shoulders.Hips": -0.5,
    }
    assert_values(values, expected, abs=0.01)
    assert np.isnan(values["HeadLead-Turn"])


def test_a_limp_is_uneven(puppet, extended):
    steps = np.cumsum([0.25, *[0.5, 0.75] * 6])
    swing = 0.4 * np.exp(-(((TIME[:, None] - steps) / 0.2) ** 2)) @ (-1) ** np.arange(len(steps))
    values = extended(puppet(len(TIME), left_hip_x=swing, right_hip_x=-swing))
    assert_values(values, {"Cadence-Gait": 1.6, "Unevenness-Gait": 0.2}, abs=0.01)


@pytest.mark.parametrize("side", [1, -1])
def test_a_turn(puppet, extended, side):
    yaw = side * np.interp(TIME, [3, 5], [0, pi])
    glance = side * 0.3 * np.exp(-(((TIME - 3.8) / 0.4) ** 2))
    values = extended(walk(puppet, pelvis_y=yaw, chest_y=-0.1 * yaw, head_y=glance))
    expected = {"TurnFit-Shoulders.Hips": 1, "TurnSlope-Shoulders.Hips": 0.9, "HeadLead-Turn": 0.3}
    assert_values(values, expected)
    # The onset is found to within half a step.
    assert values["HeadLeadTime-Turn"] == pytest.approx(0.8, abs=0.34)


def test_someone_who_stands_has_no_gait(puppet, extended):
    values = extended(puppet(len(TIME)))
    assert all(np.isnan(values[name]) for name in values if name.endswith(("-Gait", "-Turn")))


def test_gaps_and_stand_ins_are_not_measured(puppet, extended):
    motion = puppet(len(TIME), left_shoulder_x=0.4 * np.sin(2 * pi * TIME / 2))
    whole, names = extended(motion), ["P90-Forward-Hands.Max", "Sway-Forward-Hands.Max"]

    def hidden(frames):
        measured, positions = motion.measured.copy(), motion.positions.copy()
        measured[frames, Joint.LEFT_WRIST], positions[frames, Joint.LEFT_WRIST] = False, 9
        return extended(replace(motion, measured=measured, positions=positions))

    assert_values(hidden(slice(140, 150)), {name: whole[name] for name in names}, abs=0.005)
    lost = hidden(slice(100, 300))
    assert np.isnan([lost[name] for name in names]).all()
    assert lost["P50-Pitch-Head"] == whole["P50-Pitch-Head"]
    unoriented = extended(replace(motion, oriented=np.zeros_like(motion.oriented)))
    assert np.isnan([unoriented["P50-Upward-Palms.Max"], unoriented["P50-Spin-Head"]]).all()
