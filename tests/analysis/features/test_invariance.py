"""What must not matter to the temporal and extended sets. test_sets.py has the same for MLBNS."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from analysis.features.sets import SETS
from corpus.motion.model import JOINT_NAMES, Part

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("name", ["temporal", "extended"]),
]

SEEDS = st.integers(0, 1000)


def other_side(name, left="left", right="right"):
    return name.replace(left, "?").replace(right, left).replace("?", right)


@settings(max_examples=20)
@given(SEEDS, st.floats(-np.pi, np.pi), st.sampled_from([0.5, 1.3, 39.37, 100]))
def test_position_heading_size_and_units(dance, measure, name, seed, heading, scale):
    motion = dance(seed)
    turn = Rotation.from_rotvec((0, heading, 0)).as_matrix()
    moved = replace(
        motion,
        positions=np.float32(scale * (motion.positions @ turn.T + (3, 1, -2))),
        orientations=np.float32(turn @ motion.orientations),
    )
    expected = pytest.approx(measure(motion, [name]), rel=2e-3, abs=1e-3, nan_ok=True)
    assert measure(moved, [name]) == expected


@settings(max_examples=20)
@given(SEEDS)
def test_mirroring_only_swaps_the_sided_features(dance, measure, name, seed):
    motion = dance(seed)
    joints = [JOINT_NAMES.index(other_side(joint)) for joint in JOINT_NAMES]
    parts = [Part[other_side(part.name, "LEFT", "RIGHT")] for part in Part]
    flip = np.float32([-1, 1, 1])
    mirrored = replace(
        motion,
        positions=motion.positions[:, joints] * flip,
        orientations=motion.orientations[:, parts] * np.outer(flip, flip),
    )
    values = measure(motion, [name])
    if name == "temporal":
        values = {other_side(key, "-L", "-R"): value for key, value in values.items()}
    assert measure(mirrored, [name]) == pytest.approx(values, rel=1e-4, abs=1e-6, nan_ok=True)


def test_60_and_120_hz_agree(dance, name):
    fast, slow = (
        np.array([SETS[name].compute(dance(seed, rate)) for seed in range(10)])
        for rate in (120, 60)
    )
    assert (np.isnan(fast) == np.isnan(slow)).all()
    errors = (np.abs(slow - fast) / np.maximum(np.abs(fast), 0.2))[~np.isnan(fast)]
    assert np.median(errors) < 1e-3
    assert np.percentile(errors, 99) < 0.03


@pytest.mark.parametrize("frames", [0, 1, 2, 3, 12, 13, 14, 31])
def test_short_clips_give_numbers_or_nan(dance, name, frames):
    values = SETS[name].compute(dance(1).cut(0, frames))
    assert not np.isinf(values).any()
    assert np.isfinite(values).any() == (frames > 12 or (frames > 0 and name == "extended"))


def test_a_body_that_was_not_seen_has_only_a_duration(dance, measure, name):
    motion = dance(2)
    unseen = measure(replace(motion, measured=~motion.measured), [name])
    assert {key for key, value in unseen.items() if not np.isnan(value)} <= {"Duration"}
    collapsed = replace(motion, positions=np.zeros_like(motion.positions))
    assert not np.isinf(SETS[name].compute(collapsed)).any()


def test_names_and_definitions_are_distinct(name):
    features = SETS[name].features
    assert len({f.name for f in features}) == len({f.definition for f in features}) == len(features)
    # Sets are joined side by side.
    assert not set(SETS[name].names) & set(SETS["mlbns"].names)
