from functools import cache

import numpy as np
import pytest

from corpus.motion.model import Joint as J
from corpus.motion.model import Part
from corpus.motion.reading import read_motion
from corpus.motion.synthetic import ACTIONS, EMOTIONS, clip, long_walk, repeated_trials

LEGS = [
    (J.LEFT_HIP, J.LEFT_KNEE, J.LEFT_ANKLE, J.LEFT_TOE),
    (J.RIGHT_HIP, J.RIGHT_KNEE, J.RIGHT_ANKLE, J.RIGHT_TOE),
]
ARMS = [(J.LEFT_ELBOW, J.LEFT_HAND), (J.RIGHT_ELBOW, J.RIGHT_HAND)]


def read(take):
    return read_motion(take.bvh.encode(), "take.bvh")


@cache
def performances(action):
    """Each emotion, by three people."""
    takes = {(e, a): clip(action, e, actor=a) for e in EMOTIONS for a in (1, 2, 3)}
    return {key: (take, read(take)) for key, take in takes.items()}


def joints(motion):
    return motion.positions.swapaxes(0, 1)


def gap(a, b, c, d):
    """The least distance, over all frames, between the bones a-b and c-d."""
    share = np.linspace(0, 1, 7)[:, None, None]
    return np.linalg.norm((a + share * (b - a))[:, None] - (c + share * (d - c)), axis=-1).min()


@pytest.mark.parametrize("action", ACTIONS)
def test_clips_import_whole_and_without_a_warning(action):
    for take, motion in performances(action).values():
        assert f"Frames: {motion.frames}\n" in take.bvh
        assert 3 <= round(motion.duration, 3) < 6.5
        assert motion.measured.all()
        assert [note for note in motion.notes if note.level == "warning"] == []
        assert 0 < motion.positions[..., 1].min() < 0.015


@pytest.mark.parametrize("action", ACTIONS)
def test_knees_bend_one_way_and_limbs_keep_clear(action):
    for _, motion in performances(action).values():
        at = joints(motion)
        for hip, knee, ankle, _ in LEGS:
            hinge = np.cross(at[knee] - at[hip], at[ankle] - at[knee])
            assert ((hinge * (at[J.LEFT_HIP] - at[J.RIGHT_HIP])).sum(axis=1) > 0).all()
        assert gap(*at[[J.LEFT_KNEE, J.LEFT_ANKLE, J.RIGHT_KNEE, J.RIGHT_ANKLE]]) > 0.08
        for (elbow, hand), (hip, knee, *_) in zip(ARMS, LEGS, strict=True):
            assert gap(*at[[elbow, hand, J.PELVIS, J.CHEST]]) > 0.13
            assert gap(*at[[elbow, hand, hip, knee]]) > 0.06


@pytest.mark.parametrize("action", ACTIONS)
def test_no_joint_pops(action):
    """A jump would keep its size at a higher frame rate; smooth movement shrinks."""
    for emotion in ("anger", "panic fear", "sadness"):
        positions = read(clip(action, emotion, rate=480)).positions
        assert np.abs(np.diff(positions, 2, axis=0)).max() < 0.002


@pytest.mark.parametrize("action", ["sit down", "knock", "lift", "throw"])
def test_toes_stay_planted_in_a_gesture(action):
    for _, motion in performances(action).values():
        assert np.ptp(motion.positions[:, [J.LEFT_TOE, J.RIGHT_TOE]], axis=0).max() < 0.001


@pytest.mark.parametrize("action", ["walk", "turn"])
def test_a_foot_lands_on_its_heel_and_stays_put(action):
    for take, motion in performances(action).values():
        for strikes, toe in ((take.left_strikes, J.LEFT_TOE), (take.right_strikes, J.RIGHT_TOE)):
            path = motion.positions[:, toe]
            for strike, stride in zip(strikes, np.diff(strikes), strict=False):
                lands, flat, leaves = (round((strike + s * stride) * 60) for s in (0, 0.2, 0.55))
                assert np.ptp(path[flat:leaves], axis=0).max() < 0.001
                assert path[lands, 1] > path[flat, 1] + 0.003


def test_arms_swing_against_the_legs():
    for _, motion in performances("walk").values():
        at = joints(motion)[..., 2]
        arms, legs = at[J.LEFT_ELBOW] - at[J.RIGHT_ELBOW], at[J.LEFT_ANKLE] - at[J.RIGHT_ANKLE]
        assert np.corrcoef(arms, legs)[0, 1] < -0.3


def test_emotions_show_as_in_the_thesis():
    def mean(action, emotion, cue):
        return np.mean([cue(performances(action)[emotion, actor][1]) for actor in (1, 2, 3)])

    def pace(motion):
        return motion.positions[-1, J.PELVIS, 2] / motion.duration

    def gaze(motion):
        return motion.orientations[:, Part.HEAD, 1, 2].mean()

    def force(motion):
        return np.abs(np.diff(motion.positions[:, [J.LEFT_WRIST, J.RIGHT_WRIST]], 2, axis=0)).max()

    assert (
        mean("walk", "sadness", pace) < mean("walk", "neutral", pace) < mean("walk", "anger", pace)
    )
    assert (
        mean("walk", "sadness", gaze) < mean("walk", "neutral", gaze) < mean("walk", "pride", gaze)
    )
    assert mean("knock", "anger", force) > 3 * mean("knock", "sadness", force)


def test_a_walk_turns_when_and_as_far_as_it_says():
    take = long_walk([90, -180, 45], pause=1.5)
    at = joints(read(take))
    across = at[J.LEFT_HIP] - at[J.RIGHT_HIP]
    yaw = np.degrees(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))
    turned = [yaw[round(turn.end * 60)] - yaw[round(turn.start * 60)] for turn in take.turns]
    assert turned == pytest.approx([90, -180, 45], abs=12)
    assert np.ptp(at[J.LEFT_TOE, :20], axis=0).max() < 0.001
    assert np.ptp(at[J.LEFT_TOE, -20:], axis=0).max() < 0.001


@pytest.mark.parametrize("action", ["sit down", "knock", "lift", "throw"])
def test_trials_leave_the_rest_pose_and_return(action):
    take = repeated_trials(action, count=3)
    positions = read(take).positions
    away = np.linalg.norm(positions - positions[0], axis=-1).max(axis=1)
    assert len(take.trials) == 3
    for start, end in np.round(np.array(take.trials) * 60).astype(int):
        assert max(away[start], away[end]) < 0.12
        assert away[start:end].max() > 0.35
