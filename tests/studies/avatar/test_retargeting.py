from dataclasses import replace

import numpy as np
import pytest

from corpus.motion.model import Joint
from corpus.motion.reading import read_file
from corpus.motion.rotations import length
from corpus.motion.synthetic import ACTIONS
from studies.avatar.geometry import unit
from studies.avatar.grounding import find_seats
from studies.avatar.proportions import (
    ANKLES,
    BONES,
    FEET,
    FINGERS,
    HIPS,
    KNEES,
    PARENT,
    SHOULDERS,
    sole_heights,
)
from studies.avatar.retargeting import retarget


def bones(motion):
    return (motion.positions - motion.positions[:, PARENT])[:, 1:]


def soles(motion):
    return sole_heights(motion.positions[:, ANKLES], motion.orientations[:, FEET])


def ankle_speeds(motion):
    return length(np.diff(motion.positions[:, ANKLES], axis=0)) * motion.rate


@pytest.mark.parametrize("action", ACTIONS)
def test_every_actor_gets_the_same_bones_and_keeps_their_posture(perform, action):
    source = perform(action, "anger", actor=3)
    result = retarget(source)
    assert np.abs(length(bones(result)) - BONES[1:]).max() < 1e-4
    turned = np.degrees(length(unit(bones(result)) - unit(bones(source))))
    assert np.percentile(turned, 95) < 6
    assert (result.frames, result.rate) == (source.frames, source.rate)


@pytest.mark.parametrize("action", ["walk", "turn", "throw"])
def test_planted_feet_stay_put_on_the_floor(perform, action):
    source = perform(action, "joy", actor=2)
    result = retarget(replace(source, positions=source.positions + np.float32([40, -3, 7])))
    planted = ankle_speeds(source) < 0.005
    assert planted.mean() > 0.1
    assert np.percentile(ankle_speeds(result)[planted], 98) < 0.03
    assert np.abs(soles(result)[1:][planted]).max() < 0.01


def test_a_drifting_floor_is_levelled_but_a_jump_is_kept(pose):
    def path(time):
        return 0, 0.02 * time + max(0, 0.4 - 4.9 * (time - 4) ** 2), 0

    heights = soles(retarget(pose(8, path=path)))[:, 0]
    assert heights[120] == pytest.approx(0.4, abs=0.02)
    assert np.abs(heights[np.r_[:105, 135:240]]).max() < 0.015


def test_a_shrug_survives(pose):
    shrug = pose(left_shoulder=(0.17, 0.16, 0), right_shoulder=(-0.17, 0.16, 0))
    rise = (retarget(shrug).positions - retarget(pose()).positions)[:, SHOULDERS, 1]
    assert rise.min() > 0.01


@pytest.mark.parametrize(
    "build", [{"arms": 1.15, "shoulders": 0.8}, {"arms": 0.9, "shoulders": 1.2}]
)
def test_hands_that_meet_still_meet(pose, rebuild, build):
    def clap(inward):
        bent = {f"left_{joint}": (-inward, 0, 1) for joint in ("wrist", "hand")}
        bent |= {f"right_{joint}": (inward, 0, 1) for joint in ("wrist", "hand")}
        return rebuild(pose(0.1, **bent), **build)

    def gap(motion):
        return abs(np.diff(motion.positions[0, FINGERS, 0])[0])

    source = min(map(clap, np.linspace(0.2, 0.9, 100)), key=gap)
    assert gap(source) < 0.005
    assert gap(retarget(source)) < 0.01


def test_a_hand_that_touches_the_face_still_does(pose, rebuild):
    raised = {
        "left_elbow": (0, -0.7, 0.7),
        "left_wrist": (-0.3, 0.9, -0.1),
        "left_hand": (-0.4, 0.9, -0.2),
    }
    source = rebuild(pose(**raised), arms=0.88, shoulders=0.85)

    def from_head(motion):
        return motion.positions[0, Joint.LEFT_HAND] - motion.positions[0, Joint.HEAD]

    assert length(from_head(source)) < 0.14
    assert length(from_head(retarget(source)) - from_head(source)) < 0.01


def test_sitting_down_finds_one_seat_and_squatting_none(perform, pose):
    result = retarget(perform("sit down"))
    (seat,) = find_seats(result)
    assert result.positions[-1, Joint.PELVIS] - seat == pytest.approx((0, 0.08, 0), abs=0.05)

    bent = {"spine": (0, 1, 0.9), "chest": (0, 1, 0.9), "neck": (0, 1, 0.9)}
    for side in ("left", "right"):
        bent |= {f"{side}_knee": (0, -0.3, 1), f"{side}_ankle": (0, -1, -0.7)}
    squat = pose(3, **bent)
    squat.positions[:30] = pose().positions
    assert len(find_seats(retarget(squat))) == 0


def test_someone_on_one_knee_gets_no_seat(pose):
    legs = {"left_knee": (0, 0.2, 1), "right_knee": (0, -0.8, 0.6), "right_ankle": (0, 0, -1)}
    assert len(find_seats(retarget(pose(3, **legs)))) == 0


def test_legs_that_were_not_measured_stand_upright_on_the_floor(pose):
    tilted = {name.lower(): (0.2, -1, 0.3) for name in Joint.__members__ if "KNEE" in name}
    tilted |= {name.replace("knee", "ankle"): way for name, way in tilted.items()}
    motion = pose(**tilted)
    motion.measured[:, [*KNEES, *ANKLES]] = False
    result = retarget(motion)
    assert unit(result.positions[:, HIPS] - result.positions[:, ANKLES])[..., 1].min() > 0.999
    assert soles(result) == pytest.approx(0, abs=0.002)


def test_real_seated_actors_sit_still_on_a_seat_with_a_foot_down(real_data):
    for file in sorted(real_data("mpi").rglob("*.bvh"))[::11]:
        result = retarget(read_file(file))
        (seat,) = find_seats(result)
        assert 0.35 < seat[1] < 0.7
        assert result.positions[:, Joint.PELVIS, 1] == pytest.approx(seat[1] + 0.08, abs=1e-4)
        assert np.median(soles(result).min(axis=1)) == pytest.approx(0, abs=0.005)


def test_real_hands_that_meet_still_meet(real_data):
    changes = []
    for file in sorted(real_data("mpi").rglob("*.bvh"))[::11]:
        source = read_file(file)
        before, after = (
            length(np.diff(motion.positions[:, FINGERS], axis=1))
            for motion in (source, retarget(source))
        )
        changes += list(np.abs(after - before)[before < 0.05])
    assert len(changes) > 200
    assert np.percentile(changes, 95) < 0.01
