from itertools import zip_longest

import numpy as np
import pytest

from corpus.motion.model import Joint, Part
from corpus.motion.reading import read_motion
from tests.corpus.motion.exporters import bvh, edit_rows
from tests.corpus.motion.puppet import RATE, Take, degrees_apart, kinds

TAKE = Take()
CLEAN = bvh(TAKE, "t")
LEFT_ELBOW_COLUMN, LEFT_KNEE_COLUMN = 21, 40


def read(change):
    return read_motion(edit_rows(CLEAN, change), "take.bvh")


def spans(motion, kind):
    return [(round(n.start * RATE), round(n.end * RATE)) for n in motion.notes if n.kind == kind]


def hide(frames, column):
    def change(rows):
        for frame in frames:
            rows[frame][column] = "-1.#IND00"

    return change


def test_a_clean_take_shows_its_decisions_and_no_warning():
    motion = read_motion(CLEAN, "take.bvh")
    assert kinds(motion) == {"mapping", "units", "up_axis", "sides", "facing"}
    assert {note.level for note in motion.notes} == {"info"}


@pytest.mark.parametrize("count", [1, 3])
def test_a_leading_reference_pose_is_dropped(count):
    motion = read(lambda rows: [rows.insert(0, ["0"] * len(rows[0])) for _ in range(count)])
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=1e-4)
    assert "reference_pose" in kinds(motion)


def test_frames_blended_with_a_reference_pose_keep_their_time_but_not_their_speed():
    def blend(rows):
        for frame in range(4):
            rows[frame][0] = str(30 + 100 * (4 - frame))

    motion = read(blend)
    np.testing.assert_allclose(motion.positions[3:], TAKE.positions[4:], atol=1e-4)
    assert (motion.positions[:3] == motion.positions[3]).all()


def test_a_blend_that_overshoots_is_held_to_its_end():
    def blend(rows):
        for frame, away in enumerate((300, 200, 100, 50, -30, -30)):
            rows[frame][0] = str(30 + away)

    np.testing.assert_allclose(read(blend).positions[..., 0, 0], 0.3, atol=1e-4)


def test_a_root_that_slides_in_from_the_reference_pose_is_held():
    def slide(rows):
        for row, away in zip_longest(rows, (44, 30, 18, 10, 5, 2), fillvalue=0):
            row[1:3] = str(88 + away), "0"
        rows.insert(0, ["0"] * len(rows[0]))

    motion = read(slide)
    assert motion.frames == TAKE.frames
    np.testing.assert_allclose(motion.positions[:, Joint.PELVIS, 1], 0.88, atol=1e-4)


def test_an_acted_t_pose_is_pointed_out_and_kept():
    take = Take(LeftArm=(0, 0, 90), RightArm=(0, 0, -90), LeftForeArm=0, RightForeArm=0)
    assert spans(read_motion(bvh(take), "take.bvh"), "t_pose") == [(0, take.frames)]


def test_a_short_gap_is_filled():
    motion = read(hide(range(30, 34), LEFT_ELBOW_COLUMN))
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=0.005)
    assert degrees_apart(motion.orientations, TAKE.orientations).max() < 1
    assert motion.measured.all()
    assert spans(motion, "gap") == [(30, 34)]


def test_a_long_gap_is_marked_and_the_hand_stays_with_its_arm():
    motion = read(hide(range(30, 90), LEFT_ELBOW_COLUMN))
    expected = np.ones_like(motion.measured)
    expected[30:, [Joint.LEFT_WRIST, Joint.LEFT_HAND]] = False
    assert (motion.measured == expected).all()
    assert spans(motion, "long_gap") == [(30, 90)]
    assert abs(motion.positions - TAKE.positions).max() < 0.15


def test_a_jump_is_flagged_and_left_as_it_is():
    def leap(rows):
        for row in rows[40:]:
            row[0] = "130"

    motion = read(leap)
    assert spans(motion, "jump") == [(40, 42)]
    assert motion.positions[40, Joint.PELVIS, 0] == pytest.approx(1.3)


@pytest.mark.parametrize("hold", [{"LeftLeg": (-45, 0, 0)}, {"Head": (0, 170, 0)}])
def test_an_impossible_pose_is_flagged(hold):
    motion = read_motion(bvh(Take(**hold)), "take.bvh")
    assert spans(motion, "impossible_pose") == [(0, 90)]
    assert "mirrored" not in kinds(motion)


def test_the_legs_of_an_upper_body_suit_are_not_measured():
    still = {side + joint: 0 for side in ("Left", "Right") for joint in ("UpLeg", "Leg", "Foot")}
    motion = read_motion(bvh(Take(**still)), "take.bvh")
    assert np.flatnonzero(~motion.measured.any(0)).tolist() == [15, 16, 17, 19, 20, 21]
    assert np.flatnonzero(~motion.oriented).tolist() == [Part.LEFT_FOOT, Part.RIGHT_FOOT]
    assert {"held_left_leg", "held_right_leg"} <= kinds(motion)


def test_a_lower_body_suit_measures_nothing_above_the_hips():
    arms = {side + joint: 0 for side in ("Left", "Right") for joint in ("Arm", "ForeArm", "Hand")}
    motion = read_motion(bvh(Take(Neck=0, Head=0, **arms)), "take.bvh")
    assert np.flatnonzero(motion.measured.any(0)).tolist() == [0, *range(14, 22)]
    assert np.flatnonzero(motion.oriented).tolist() == [
        Part.PELVIS,
        Part.LEFT_FOOT,
        Part.RIGHT_FOOT,
    ]


def test_legs_that_rest_almost_still_are_measured():
    take = Take(Hips=0, LeftUpLeg=(-90, 0, 0), LeftLeg=(90, 0, 0))

    def tremble(rows):
        for frame, row in enumerate(rows):
            row[LEFT_KNEE_COLUMN] = str(90 + 0.05 * (frame % 3))

    assert "held_left_leg" in kinds(read_motion(bvh(take), "take.bvh"))
    assert "held_left_leg" not in kinds(read_motion(edit_rows(bvh(take), tremble), "take.bvh"))


def test_a_wrist_that_never_bends_leaves_only_the_hand_unmeasured():
    motion = read_motion(bvh(Take(LeftHand=0)), "take.bvh")
    assert np.flatnonzero(~motion.measured.any(0)).tolist() == [Joint.LEFT_HAND]
    assert np.flatnonzero(~motion.oriented).tolist() == [Part.LEFT_HAND]
