import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from analysis.features.sets import SETS
from benchmarks import realdata
from corpus.motion.model import JOINT_NAMES, Part

pytestmark = pytest.mark.filterwarnings("error")

FEATURES = [*SETS["mlbns"].features, *SETS["whole-body"].features]
SEEDS = st.integers(0, 1000)
TIPS = "head_top", "left_hand", "right_hand", "left_toe", "right_toe"


def unknown(values):
    return {name for name, value in values.items() if np.isnan(value)}


def without(motion, *joints, frames=slice(None), parts=()):
    """The motion with these joints and parts unmeasured, and nonsense standing in for them."""
    measured, positions = motion.measured.copy(), motion.positions.copy()
    for joint in joints:
        measured[frames, JOINT_NAMES.index(joint)] = False
        positions[frames, JOINT_NAMES.index(joint)] += 5
    oriented, orientations = motion.oriented.copy(), motion.orientations.copy()
    oriented[list(parts)] = False
    orientations[:, list(parts)] = np.eye(3)
    return replace(
        motion, positions=positions, orientations=orientations, measured=measured, oriented=oriented
    )


def other_side(name):
    return name.replace("left", "?").replace("right", "left").replace("?", "right")


def test_names_and_levels_are_the_thesis_s(real_data):
    with (realdata.source().parent / "spec" / "mlbns-features.tsv").open() as sheet:
        rows = list(csv.DictReader(sheet, delimiter="\t"))
    assert [{key: getattr(f, key) for key in rows[0]} for f in FEATURES] == rows


def test_every_feature_is_described():
    assert {name: len(each.names) for name, each in SETS.items()} == {
        "mlbns": 114,
        "whole-body": 16,
        "temporal": 160,
        "bernhardt": 884,
        "extended": 690,
    }
    assert len({feature.definition for feature in FEATURES}) == 130
    units = {feature.name: feature.unit for feature in FEATURES}
    assert (units["Acc-Flexion-Head"], units["Speed-Lateral-Arms"]) == ("rad/s²", "reach/s")


def test_the_sets_load_without_numerical_libraries():
    script = "import sys, analysis.features.sets; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@given(SEEDS, st.floats(-np.pi, np.pi), st.sampled_from([0.5, 1.3, 39.37, 100]))
def test_position_heading_size_and_units_change_nothing(dance, measure, seed, heading, scale):
    motion = dance(seed, seconds=2)
    time = np.arange(motion.frames) / motion.rate
    turn = Rotation.from_rotvec(np.outer(heading + 2 * time, (0, 1, 0))).as_matrix()[:, None]
    path = np.stack([3 + time, np.sin(time), -2 * time], axis=1)[:, None]
    moved = replace(
        motion,
        positions=np.float32(scale * ((turn @ motion.positions[..., None])[..., 0] + path)),
        orientations=np.float32(turn @ motion.orientations),
    )
    assert measure(moved) == pytest.approx(measure(motion), rel=1e-3, abs=1e-4)


@given(SEEDS)
def test_mirroring_only_swaps_the_sided_features(dance, measure, seed):
    motion = dance(seed, seconds=2)
    joints = [JOINT_NAMES.index(other_side(name)) for name in JOINT_NAMES]
    parts = [Part[other_side(part.name.lower()).upper()] for part in Part]
    flip = np.float32([-1, 1, 1])
    mirrored = replace(
        motion,
        positions=motion.positions[:, joints] * flip,
        orientations=motion.orientations[:, parts] * np.outer(flip, flip),
    )
    values = measure(motion)
    expected = dict(values)
    for kind in ("Post", "STD", "Speed", "Acc"):
        left, right = f"{kind}-ThreeD-Lhand.Head", f"{kind}-ThreeD-Rhand.Head"
        expected[left], expected[right] = values[right], values[left]
    assert expected != values
    assert measure(mirrored) == pytest.approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    ("rate", "typical", "worst"), [(30, 1e-3, 0.06), (60, 1e-4, 0.02), (100, 1e-4, 0.02)]
)
def test_frame_rates_agree(dance, measure, rate, typical, worst):
    fast, slow = (
        np.array([list(measure(dance(seed, each)).values()) for seed in range(10)])
        for each in (120, rate)
    )
    errors = np.abs(slow - fast) / np.maximum(np.abs(fast), 0.2)
    assert np.median(errors) < typical
    assert errors.mean(axis=0).max() < worst


def test_a_missing_arm_takes_only_what_rests_on_it(dance, measure):
    motion = dance(1)
    whole, values = measure(motion), measure(without(motion, "left_wrist", "left_hand"))
    words = "Arms", "Lhand", "Hands", "Flexion-Elbows", "WholeBody", "Corr", "SymOcc"
    lost = {name for name in whole if any(word in name for word in words)}
    lost -= {name for name in whole if "Lelbow" in name}
    assert unknown(values) == lost
    assert all(values[name] == whole[name] for name in whole.keys() - lost)


def test_an_upper_body_is_turned_by_its_pelvis(dance, measure):
    motion = dance(2)
    legs = [name for name in JOINT_NAMES if name.endswith(("hip", "knee", "ankle", "toe"))]
    whole, values = measure(motion), measure(without(motion, *legs))
    lost = {f.name for f in FEATURES if f.body in ("lower-body", "whole-body")}
    assert unknown(values) == lost
    assert all(values[name] == pytest.approx(whole[name], 1e-3) for name in whole.keys() - lost)

    adrift = measure(without(motion, *legs, parts=[Part.PELVIS]))
    assert np.isnan(adrift["Post-Forward-Arms"])
    assert adrift["Post-ThreeD-Lhand.RHand"] == whole["Post-ThreeD-Lhand.RHand"]


def test_hips_in_one_place_leave_the_heading_to_the_pelvis(puppet, measure):
    motion = puppet(pelvis_y=1, left_shoulder_x=-np.pi / 2)
    for hip in ("left_hip", "right_hip"):
        motion.positions[:, JOINT_NAMES.index(hip)] = motion.positions[:, 0]
    assert measure(motion)["Post-Forward-Arms"] == pytest.approx(1)


def test_fifteen_joints_give_all_but_the_turn_of_the_head(dance, puppet, measure):
    def sparse(motion):
        return measure(without(motion, "spine", "chest", *TIPS, parts=Part))

    assert unknown(sparse(dance(3))) == {f.name for f in FEATURES if "LRRotation-Head" in f.name}
    bowed = sparse(puppet(pelvis_x=0.5, neck_x=0.3, left_shoulder_z=np.pi / 2))
    assert bowed["Post-Downward.Flexion-Torso"] == pytest.approx(0.5)
    assert bowed["Post-Downward.Flexion-Head"] == pytest.approx(0.3)
    assert bowed["Post-Outside-Arms"] == pytest.approx(0.5)
    assert sparse(puppet(chest_y=0.6))["Post-LRRotation-Torso"] == pytest.approx(0.6)


def test_a_head_top_gives_the_tilt_of_an_unoriented_head(puppet, measure):
    motion = puppet(chest_y=0.5, head_x=0.3, head_z=0.2, head_y=0.4)
    values = measure(without(motion, parts=[Part.HEAD]))
    assert values["Post-Downward.Flexion-Head"] == pytest.approx(0.3, abs=1e-5)
    assert values["Post-Lateral-Head"] == pytest.approx(0.2, abs=1e-5)
    assert np.isnan(values["Post-LRRotation-Head"])


def test_a_short_gap_is_passed_over_and_a_long_one_is_not(puppet, measure):
    wave = 0.5 + 0.3 * np.sin(2 * np.pi * np.arange(600) / 60)
    motion = puppet(600, left_shoulder_x=wave, right_shoulder_x=-wave, left_elbow_x=-wave)
    values = measure(without(motion, "left_wrist", frames=slice(200, 235)))
    assert values == pytest.approx(measure(motion), rel=0.02, abs=0.01, nan_ok=True)
    values = measure(without(motion, "left_wrist", frames=slice(200, 270)))
    assert {"Speed-Flexion-Elbows", "CrossOcc-Lateral-Arms"} <= unknown(values)


def test_a_motionless_clip_has_no_change_and_no_correlation(dance, measure):
    motion = dance(4, rate=100.0)
    still = replace(
        motion,
        positions=np.broadcast_to(motion.positions[0], motion.positions.shape),
        orientations=np.broadcast_to(motion.orientations[0], motion.orientations.shape),
    )
    values = measure(still)
    assert unknown(values) == {f.name for f in FEATURES if f.measure == "Corr"}
    assert max(values[f.name] for f in FEATURES if f.measure in ("STD", "Speed", "Acc")) < 1e-6


@pytest.mark.parametrize("frames", [1, 2, 3, 8])
def test_a_few_frames_have_a_posture_only(puppet, measure, frames):
    values = measure(puppet(frames, head_x=0.3))
    assert values["Post-Downward.Flexion-Head"] == pytest.approx(0.3)
    assert unknown(values) == {
        f.name for f in FEATURES if f.measure in ("STD", "Speed", "Acc", "Corr")
    }


def test_nothing_to_measure_gives_nan(dance, measure):
    motion = dance(5)
    assert len(unknown(measure(motion.cut(0, 0)))) == 130
    assert len(unknown(measure(without(motion, *JOINT_NAMES)))) == 130
    collapsed = measure(replace(motion, positions=np.zeros_like(motion.positions)))
    assert np.isnan(collapsed["Post-Forward-Arms"])
    assert not np.isinf(list(collapsed.values())).any()
