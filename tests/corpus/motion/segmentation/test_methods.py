"""What holds for every method, and for the energy curve."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from benchmarks.turns import motion_of
from corpus.motion.model import Joint, MotionError
from corpus.motion.segmentation import METHODS, energy
from corpus.motion.synthetic import long_walk, repeated_trials


@cache
def sample(method, rate=60):
    if method == "trials":
        return motion_of(repeated_trials("knock", count=3, rate=rate))
    return motion_of(long_walk([90, -135], pause=1.5, rate=rate))


def assert_same(spans, expected, within):
    assert expected
    assert [span.label for span in spans] == [span.label for span in expected]
    times = [[(span.start, span.end) for span in each] for each in (spans, expected)]
    np.testing.assert_allclose(*times, atol=within)


def without(motion, joints, frames=slice(None)):
    measured = motion.measured.copy()
    measured[frames, joints] = False
    return replace(motion, measured=measured)


@pytest.mark.parametrize("method", METHODS)
@given(heading=st.floats(-180, 180), size=st.floats(0.5, 1.3), shift=st.floats(-20, 20))
def test_heading_size_and_place_change_nothing(method, heading, size, shift):
    motion = sample(method)
    turn = Rotation.from_euler("y", heading, degrees=True).as_matrix()
    moved = replace(motion, positions=(size * motion.positions @ turn.T + shift).astype(np.float32))
    assert_same(METHODS[method](moved), METHODS[method](motion), 0.04)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate", [25, 100, 240])
def test_the_frame_rate_changes_nothing(method, rate):
    assert_same(METHODS[method](sample(method, rate)), METHODS[method](sample(method)), 0.06)


@pytest.mark.parametrize("method", METHODS)
def test_marker_noise_changes_little(method):
    motion = sample(method)
    noise = np.random.default_rng(0).normal(0, 0.004, motion.positions.shape).astype(np.float32)
    noisy = replace(motion, positions=motion.positions + noise)
    assert_same(METHODS[method](noisy), METHODS[method](motion), 0.25)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("source", ["turns", "trials"])
@given(start=st.integers(0, 700), frames=st.integers(1, 6) | st.integers(1, 700))
def test_spans_of_any_excerpt_are_in_order_and_inside_it(method, source, start, frames):
    motion = sample(source).cut(start, start + frames)
    spans = METHODS[method](motion)
    assert all(0 <= span.start < span.end <= motion.duration for span in spans)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert energy(motion).shape == (motion.frames,)


@pytest.mark.parametrize("method", METHODS)
def test_a_statue_has_no_spans(method):
    motion = sample("trials")
    statue = replace(motion, positions=motion.positions[:1].repeat(motion.frames, axis=0))
    assert METHODS[method](statue) == []
    assert not energy(statue).any()


@pytest.mark.parametrize("method", ["turns", "cycles"])
def test_steps_need_measured_legs(method):
    with pytest.raises(MotionError, match="ankles were not measured"):
        METHODS[method](without(sample(method), slice(Joint.LEFT_KNEE, None)))


@pytest.mark.parametrize("method", ["turns", "cycles"])
def test_no_span_crosses_a_gap_in_the_legs(method):
    spans = METHODS[method](without(sample(method), Joint.LEFT_ANKLE, slice(420, 480)))
    assert {span.end <= 7.001 for span in spans} == {True, False}
    assert all(span.end <= 7.001 or span.start >= 7.999 for span in spans)


def test_trials_need_hands_or_feet_but_not_both():
    motion = sample("trials")
    upper_body = without(motion, slice(Joint.LEFT_KNEE, None))
    assert_same(METHODS["trials"](upper_body), METHODS["trials"](motion), 0.05)
    with pytest.raises(MotionError, match="Neither hands nor feet"):
        METHODS["trials"](without(motion, slice(Joint.LEFT_ELBOW, None)))


@pytest.mark.parametrize("rate", [30, 240])
def test_energy_is_squared_speed_in_leg_lengths(rate):
    motion = sample("trials", rate)
    pose = motion.positions[0]
    leg = np.linalg.norm(np.diff(pose[Joint.LEFT_HIP : Joint.LEFT_TOE], axis=0), axis=1).sum()
    glide = np.arange(motion.frames)[:, None, None] / rate * np.array([2 * leg, 0, 0])
    gliding = replace(motion, positions=(pose + glide).astype(np.float32))
    np.testing.assert_allclose(energy(gliding), 4, rtol=0.01)


def test_a_stand_in_adds_no_energy():
    motion = without(sample("trials"), Joint.LEFT_HAND, slice(100, 160))
    positions = motion.positions.copy()
    positions[100:160, Joint.LEFT_HAND] += 1
    np.testing.assert_allclose(energy(replace(motion, positions=positions)), energy(motion))
