from dataclasses import replace

import numpy as np
import pytest

from benchmarks.turns import motion_of, trial_error
from corpus.motion.reading import read_file
from corpus.motion.segmentation import METHODS
from corpus.motion.synthetic import long_walk, repeated_trials


def labels(motion):
    return [span.label for span in METHODS["trials"](motion)]


@pytest.mark.parametrize("action", ["sit down", "knock", "lift", "throw"])
@pytest.mark.parametrize("emotion", ["anger", "neutral", "sadness"])
def test_trials_are_split_at_the_rest_pose(action, emotion):
    take = repeated_trials(action, emotion)
    assert trial_error(take, motion_of(take)) < 0.3


@pytest.mark.parametrize("action", ["sit down", "knock", "lift", "throw"])
def test_trials_with_hardly_a_rest_between_them(action):
    assert labels(motion_of(repeated_trials(action, rest=(0.05, 0.1)))) == ["trial"] * 4


def test_a_trial_that_the_recording_cuts_off_is_called_partial():
    take = repeated_trials("knock", count=3)
    motion = motion_of(take).cut(0, round(60 * np.mean(take.trials[-1])))
    assert labels(motion) == ["trial", "trial", "partial trial"]


def test_an_unbroken_walk_has_no_trials():
    assert labels(motion_of(long_walk([90]))) == []


@pytest.mark.parametrize("style", ["normal", "feminine", "youthful"])
def test_a_raised_hand_held_longer_than_the_rest_is_not_the_rest(real_data, style):
    (file,) = real_data("bandai").rglob(f"*_raise-up-both-hands_{style}_001.bvh")
    once = read_file(file)
    there_and_back = np.r_[: once.frames, once.frames - 1 : -1 : -1]
    twice = replace(
        once, positions=once.positions[there_and_back], measured=once.measured[there_and_back]
    )
    assert labels(once) == ["trial"]
    assert labels(twice) == ["trial"] * 2


@pytest.mark.parametrize("name", ["kick_normal_001", "slash_normal_001", "slash_normal_002"])
def test_real_takes_of_three_trials(real_data, name):
    (file,) = real_data("bandai").rglob(f"*_{name}.bvh")
    assert len(labels(read_file(file))) == 3
