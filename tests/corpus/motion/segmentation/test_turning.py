from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from benchmarks.turns import found_turns, motion_of, turn_error
from corpus.motion.model import Joint
from corpus.motion.reading import read_file
from corpus.motion.segmentation import METHODS
from corpus.motion.synthetic import EMOTIONS, clip, long_walk


def labels(motion):
    return [span.label for span in METHODS["turns"](motion)]


def spun(motion, degrees):
    """The same walk, with the body turned about the pelvis by an angle at each frame."""
    turn = Rotation.from_euler("y", degrees[:, None], degrees=True).as_matrix()
    pelvis = motion.positions[:, [Joint.PELVIS]]
    positions = pelvis + (motion.positions - pelvis) @ turn.swapaxes(1, 2)
    return replace(motion, positions=positions.astype(np.float32))


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_each_turn_is_found_within_a_step(emotion):
    take = long_walk([45, -90, -135, 180], emotion, actor=EMOTIONS.index(emotion))
    assert turn_error(take, motion_of(take)) <= 1


def test_the_spans_of_an_unbroken_walk_cover_it():
    motion = motion_of(long_walk([-90, 180]))
    spans = METHODS["turns"](motion)
    assert labels(motion) == ["straight", "turn right", "straight", "turn left", "straight"]
    assert [span.start for span in spans] == [0, *(span.end for span in spans[:-1])]
    assert spans[-1].end == motion.duration


def test_standing_is_not_a_straight_stretch():
    motion = motion_of(long_walk(pause=3))
    (span,) = METHODS["turns"](motion)
    assert span.start == pytest.approx(3.3, abs=0.6)
    assert span.end == pytest.approx(motion.duration - 3, abs=0.6)


@pytest.mark.parametrize("action", ["sit down", "knock", "lift", "throw"])
def test_twisting_on_the_spot_is_neither_turn_nor_walk(action):
    assert labels(motion_of(clip(action, "anger"))) == []


def test_a_swagger_as_wide_as_a_turn_is_straight():
    take = long_walk(straight=(10, 10))
    motion = motion_of(take)
    stride = np.diff(take.left_strikes).mean() * motion.rate
    swagger = 25 * np.sin(2 * np.pi * np.arange(motion.frames) / stride)
    assert labels(spun(motion, swagger)) == ["straight"]


def test_veering_between_two_about_turns_does_not_join_them():
    motion = motion_of(long_walk([180, 180], straight=(4, 4)))
    veering = spun(motion, 12 * np.arange(motion.frames) / motion.rate)
    assert labels(veering) == ["straight", "turn left", "straight", "turn left", "straight"]


def test_a_turn_that_the_recording_cuts_off_runs_to_its_end():
    take = long_walk([180])
    motion = motion_of(take).cut(0, round(60 * (take.turns[0].end - 0.6)))
    assert [(span.label, span.end) for span in found_turns(motion)] == [
        ("turn left", motion.duration)
    ]


def test_real_walks_limps_and_runs_are_straight(real_data):
    found = [labels(read_file(file)) for file in real_data("gait").rglob("*.bvh")]
    assert found == [["straight"]] * 24


@pytest.mark.parametrize("side", ["left", "right"])
def test_real_turns_in_seven_styles(real_data, side):
    files = real_data("bandai").rglob(f"*_walk-turn-{side}_*_001.bvh")
    found = [[span.label for span in found_turns(read_file(file))] for file in files]
    assert found == [[f"turn {side}"]] * 7


@pytest.mark.parametrize("style", ["angry", "elated"])
def test_spans_of_a_long_real_walk_agree_with_how_the_hips_turn(real_data, style):
    motion = read_file(real_data("zoo") / f"long_turning_{style}.bvh")
    across = motion.positions[:, Joint.LEFT_HIP] - motion.positions[:, Joint.RIGHT_HIP]
    yaw = np.degrees(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))
    spans = METHODS["turns"](motion)
    assert len(spans) > 15
    for span in spans:
        turned = yaw[round(span.end * motion.rate) - 1] - yaw[round(span.start * motion.rate)]
        assert span.label == (
            "turn left" if turned > 45 else "turn right" if turned < -45 else "straight"
        )
