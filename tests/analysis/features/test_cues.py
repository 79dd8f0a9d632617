"""Each cue on poses of the puppet in conftest.py, whose answers are worked out by hand."""

from math import cos, hypot, pi, sin

import numpy as np
import pytest

from analysis.features.sets import SETS

QUARTER = pi / 2

POSES = {
    "standing": (
        {},
        {
            "Post-Outside-Arms": 0,
            "Post-Inside-Arms": 0,
            "Post-Upward-Arms": 0.3 / 1.4,
            "Post-Downward-Arms": 0.2 / 1.4,
            "Post-Forward-LowerBody": 0.2,
            "Post-Upward-LowerBody": -0.4,
            "Post-Downward-LowerBody": 0.8,
            "Post-Upward-WholeBody": 1.7 / 2.4,
            "Post-Downward-WholeBody": 1.7 / 2.4,
            "Post-ThreeD-Lfoot.Rfoot": 0.2 / 1.8,
            "Post-ThreeD-Lhand.RHand": 0.4 / 2,
            "Post-ThreeD-Lelbow.Relbow": 0.4 / 1,
            "Post-ThreeD-Hands.Hips": 0.2 / (0.6 + 0.8 / 3),
            "Post-ThreeD-Elbows.Hips": hypot(0.2, 0.3) / (0.3 + 0.8 / 3),
            "Post-ThreeD-Feet.Hips": hypot(0.1, 0.8) / (0.8 + 0.1 / 3),
            "SymOcc-ThreeD-Lhand.RHand": 1,
            "SymOcc-ThreeD-Lelbow.Relbow": 1,
            "CrossOcc-Lateral-Arms": 0,
            "CrossOcc-Lateral-Lfoot.Rfoot": 0,
            "Post-Downward.Flexion-Elbows": 0,
            "Post-Upward.Flexion-Elbows": 1,
        },
    ),
    "arms spread": (
        {"left_shoulder_z": QUARTER, "right_shoulder_z": -QUARTER},
        {
            "Post-Outside-Arms": 1,
            "Post-Inside-Arms": 0,
            "Post-Outside-WholeBody": 1,
            "Post-ThreeD-Lhand.RHand": 1,
            "Post-ThreeD-Lelbow.Relbow": 1,
            "Post-Downward-Arms": -0.6 / 1.4,
            "SymOcc-ThreeD-Lhand.RHand": 1,
        },
    ),
    "left arm raised": (
        {"left_shoulder_x": pi},
        {
            "Post-Upward-Arms": 1,
            "Post-Upward-WholeBody": 2.2 / 2.4,
            "Post-ThreeD-Lhand.Head": hypot(0.2, 0.7) / 0.9,
            "Post-ThreeD-Rhand.Head": hypot(0.2, 0.9) / 0.9,
            "Post-ThreeD-Hands.Hips": hypot(0.2, 1.2) / (0.6 + 0.8 / 3),
            "SymOcc-ThreeD-Lhand.RHand": 0,
            "SymOcc-ThreeD-Lelbow.Relbow": 0,
        },
    ),
    "one arm ahead, one behind": (
        {"left_shoulder_x": -QUARTER, "right_shoulder_x": pi / 6},
        {
            "Post-Forward-Arms": 1,
            "Post-Backward-Arms": 0.5,
            "Post-Forward-WholeBody": 0.8,
            "Post-Backward-WholeBody": 0.4,
        },
    ),
    "forearms crossed": (
        {"left_elbow_z": -QUARTER, "right_elbow_z": QUARTER},
        {
            "Post-Inside-Arms": 0.5 / 0.8,
            "Post-Inside-WholeBody": 0.5 / 0.8,
            "Post-Outside-Arms": 0,
            "CrossOcc-Lateral-Arms": 1,
            "Post-Downward.Flexion-Elbows": 0.25,
            "Post-Upward.Flexion-Elbows": 0,
        },
    ),
    "one elbow round, one angular": (
        {"left_elbow_x": -pi / 6, "right_elbow_x": -2 * pi / 3},
        {
            "Post-Downward.Flexion-Elbows": 0.5,
            "Post-Upward.Flexion-Elbows": 0.5,
            "SymOcc-ThreeD-Lhand.RHand": 0,
            "SymOcc-ThreeD-Lelbow.Relbow": 1,
        },
    ),
    "legs apart": (
        {"left_hip_z": pi / 6, "right_hip_z": -pi / 6},
        {
            "Post-Outside-LowerBody": 0.4,
            "Post-Inside-LowerBody": 0,
            "Post-Outside-WholeBody": 0.4,
            "Post-ThreeD-Lfoot.Rfoot": 1 / 1.8,
        },
    ),
    "one leg across": (
        {"left_hip_z": -pi / 6},
        {"Post-Inside-LowerBody": 0.2, "CrossOcc-Lateral-Lfoot.Rfoot": 1},
    ),
    "one thigh raised, the other leg behind": (
        {"left_hip_x": -QUARTER, "left_knee_x": QUARTER, "right_hip_x": pi / 6},
        {
            "Post-Forward-LowerBody": 0.6,
            "Post-Backward-LowerBody": 0.4,
            "Post-Upward-LowerBody": 0,
            "Post-Downward.Flexion-Knees": pi / 4,
        },
    ),
    "bowed from the hips": (
        {"pelvis_x": 0.5, "head_x": 0.3},
        {
            "Post-Downward.Flexion-Torso": 0.5,
            "Post-Downward.Flexion-Head": 0.3,
            "Post-Upward.Flexion-Head": -0.3,
            "Post-Forward-TorsoHead": (0.7 * sin(0.5) + 0.2 * sin(0.8)) / 0.9,
            "Post-Backward-TorsoHead": -0.6 * sin(0.5) / 0.9,
            "Post-LRRotation-Torso": 0,
            "Post-Lateral-Head": 0,
        },
    ),
    "leaning right": (
        {"chest_z": 0.4, "head_z": 0.2},
        {
            "Post-Lateral-Torso": 0.2 * sin(0.4) / hypot(0.2 * sin(0.4), 0.4 + 0.2 * cos(0.4)),
            "Post-Lateral-Head": 0.2,
            "Post-LRRotation-Head": 0,
            "Post-Downward.Flexion-Torso": 0,
        },
    ),
    "twisted": (
        {"pelvis_y": 2, "chest_y": -0.6, "head_y": 0.25},
        {"Post-LRRotation-Torso": 0.6, "Post-LRRotation-Head": 0.25, "Post-Lateral-Torso": 0},
    ),
}

TIME = np.arange(481) / 120
WAVE = np.sin(2 * pi * TIME)
SWING = np.arcsin(0.5 + 0.2 * WAVE)  # an angle whose sine is a wave of amplitude 0.2
DROP = np.arccos(0.5 + 0.2 * WAVE)
UPPER_ARM = {"left_shoulder_z": SWING, "right_shoulder_z": -SWING}
RAISED_ARMS = {"left_shoulder_x": pi - DROP, "right_shoulder_x": pi - DROP}
STRIDE = {"left_hip_x": -SWING, "left_ankle_x": SWING}
STRADDLE = {"left_hip_z": SWING, "right_hip_z": -SWING}


def stretch(distance, a, b):
    """The bend between two sides `a` and `b` that makes the triangle's third side `distance`."""
    return np.arccos((distance**2 - a * a - b * b) / (2 * a * b))


# For each cue, a movement that makes it a 1 Hz wave, and that wave's amplitude.
WAVES = {
    "Lateral-Arms": (UPPER_ARM, 0.2),
    "Forward-Arms": ({"left_shoulder_x": -SWING}, 0.2),
    "Backward-Arms": ({"left_shoulder_x": SWING}, 0.2),
    "Sagittal-Arms": ({"left_shoulder_x": -SWING, "right_shoulder_x": SWING}, 0.4),
    "Vertical-Arms": (RAISED_ARMS, 0.16 / 1.4),
    "Lateral-LowerBody": (STRADDLE, 0.16),
    "Forward-LowerBody": (STRIDE, 0.16),
    "Backward-LowerBody": ({"left_hip_x": SWING}, 0.16),
    "Sagittal-LowerBody": (STRIDE, 0.16),
    "Vertical-LowerBody": ({"left_hip_z": DROP, "right_hip_z": -DROP}, 0.16),
    "Forward-TorsoHead": ({"pelvis_x": SWING}, 0.2),
    "Backward-TorsoHead": ({"pelvis_x": -SWING}, 0.2),
    "Sagittal-TorsoHead": ({"pelvis_x": SWING}, 0.2),
    "ThreeD-Lfoot.Rfoot": (STRADDLE, 0.32 / 1.8),
    "ThreeD-Lhand.RHand": (UPPER_ARM, 0.32 / 2),
    "ThreeD-Lelbow.Relbow": (UPPER_ARM, 0.12),
    "ThreeD-Lhand.Head": (
        {"left_shoulder_z": np.arctan(2) + stretch(0.8 + 0.1 * WAVE, hypot(0.2, 0.1), 0.8)},
        0.1 / 0.9,
    ),
    "ThreeD-Rhand.Head": (
        {"right_shoulder_z": -np.arctan(2) - stretch(0.8 + 0.1 * WAVE, hypot(0.2, 0.1), 0.8)},
        0.1 / 0.9,
    ),
    "ThreeD-Hands.Hips": (
        {"left_shoulder_z": pi - np.arctan(1 / 3) - stretch(0.8 + 0.1 * WAVE, 0.4**0.5, 0.6)},
        0.1 / (0.6 + 0.8 / 3),
    ),
    "ThreeD-Elbows.Hips": (
        {"left_shoulder_z": pi - np.arctan(1 / 3) - stretch(0.7 + 0.1 * WAVE, 0.4**0.5, 0.3)},
        0.1 / (0.3 + 0.8 / 3),
    ),
    "ThreeD-Feet.Hips": (
        {"left_hip_z": QUARTER - stretch(0.85 + 0.03 * WAVE, 0.1, 0.8)},
        0.03 / (0.8 + 0.1 / 3),
    ),
    "Lateral-Torso": ({"pelvis_z": np.arcsin(0.2 * WAVE)}, 0.2),
    "LRRotation-Torso": ({"chest_y": 0.3 * WAVE}, 0.3),
    "Lateral-Head": ({"head_z": 0.3 * WAVE}, 0.3),
    "LRRotation-Head": ({"head_y": 0.3 * WAVE}, 0.3),
    "Flexion-Elbows": ({"right_elbow_x": -1 + 0.3 * WAVE}, 0.3),
    "Flexion-Head": ({"head_x": 0.3 * WAVE}, 0.3),
    "Flexion-Torso": ({"spine_x": 0.3 * WAVE}, 0.3),
    "Flexion-Knees": ({"left_knee_x": 1 + 0.3 * WAVE}, 0.15),
    "Outside-WholeBody": (UPPER_ARM, 0.2),
    "Lateral-WholeBody": (UPPER_ARM, 0.2),
    "Forward-WholeBody": ({"left_shoulder_x": -SWING}, 0.16),
    "Backward-WholeBody": ({"left_shoulder_x": SWING}, 0.16),
    "Sagittal-WholeBody": ({"left_shoulder_x": SWING}, 0.16),
    "Upward-WholeBody": ({"left_hip_z": DROP, "right_hip_z": -DROP}, 0.16 / 2.4),
    "Vertical-WholeBody": ({"left_hip_z": DROP, "right_hip_z": -DROP}, 0.16 / 2.4),
}


@pytest.mark.parametrize("pose", POSES)
def test_postures(puppet, measure, pose):
    turns, expected = POSES[pose]
    values = measure(puppet(**turns))
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("cue", WAVES)
def test_a_wave_has_its_deviation_speed_and_acceleration(puppet, measure, cue):
    turns, amplitude = WAVES[cue]
    values = measure(puppet(len(TIME), 120.0, **turns))
    factors = {f"STD-{cue}": 0.5**0.5, f"Speed-{cue}": 2 * pi, f"Acc-{cue}": 4 * pi * pi}
    expected = {name: amplitude * factor for name, factor in factors.items() if name in values}
    assert expected
    assert {name: values[name] for name in expected} == pytest.approx(expected, rel=0.01)


def test_the_tables_above_cover_every_feature_but_the_correlations():
    postures = {name for _, expected in POSES.values() for name in expected}
    waves = {f"{measure}-{cue}" for cue in WAVES for measure in ("STD", "Speed", "Acc")}
    features = *SETS["mlbns"].features, *SETS["whole-body"].features
    wanted = {f.name for f in features if f.measure != "Corr"}
    assert wanted <= postures | waves


@pytest.mark.parametrize("pair", ["Lhand.RHand", "Lelbow.Relbow"])
def test_correlations(puppet, measure, pair):
    walking = measure(puppet(481, 120.0, left_shoulder_x=WAVE, right_shoulder_x=-WAVE))
    assert walking[f"Corr-Sagittal-{pair}"] == pytest.approx(-1)
    assert walking[f"Corr-Vertical-{pair}"] == pytest.approx(1)
    assert np.isnan(walking[f"Corr-Lateral-{pair}"])

    cosine = np.arcsin(0.5 + 0.2 * np.cos(2 * pi * TIME + pi / 6))
    lagging = measure(puppet(481, 120.0, left_shoulder_z=SWING, right_shoulder_z=cosine))
    assert lagging[f"Corr-Lateral-{pair}"] == pytest.approx(cos(2 * pi / 3), abs=0.01)


def test_occurrence_is_a_share_of_the_frames(puppet, measure):
    bend = np.where(np.arange(100) < 30, QUARTER, 0)
    values = measure(puppet(100, left_elbow_z=-bend, right_elbow_z=bend))
    assert values["CrossOcc-Lateral-Arms"] == pytest.approx(0.3)
    assert measure(puppet(100, left_elbow_z=bend))["SymOcc-ThreeD-Lhand.RHand"] == 0.7


def test_posture_is_the_mean_of_the_prominent_peaks(puppet, measure):
    heights = np.array([0.4, 0.6, 0.05, 0.8, 0])[TIME.astype(int)]
    nods = measure(puppet(481, 120.0, head_x=heights * np.sin(pi * TIME) ** 2))
    assert nods["Post-Downward.Flexion-Head"] == pytest.approx(0.6, rel=0.01)


def test_posture_without_a_peak_is_the_highest_value(puppet, measure):
    sinking = measure(puppet(481, 120.0, head_x=0.1 * TIME))
    assert sinking["Post-Downward.Flexion-Head"] == pytest.approx(0.4, abs=1e-4)
    assert sinking["Speed-Flexion-Head"] == pytest.approx(0.1, abs=1e-3)
    assert sinking["Acc-Flexion-Head"] == pytest.approx(0, abs=0.01)


def test_the_whole_body_has_peaks_and_troughs_of_height(puppet, measure):
    values = measure(puppet(481, 120.0, left_hip_z=DROP, right_hip_z=-DROP))
    assert values["Post-Upward-WholeBody"] == pytest.approx((0.9 + 0.8 * 0.7) / 2.4, rel=1e-3)
    assert values["Post-Downward-WholeBody"] == pytest.approx((0.9 + 0.8 * 0.3) / 2.4, rel=1e-3)


def test_smoothing_halves_the_power_at_6_hz(puppet, measure):
    values = measure(puppet(481, 120.0, head_x=0.1 * np.sin(12 * pi * TIME)))
    assert values["STD-Flexion-Head"] == pytest.approx(0.05, rel=0.05)
