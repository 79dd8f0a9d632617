import csv

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus.motion.model import JOINT_NAMES
from corpus.motion.reading import read_motion
from corpus.motion.writing import write_bvh, write_csv, write_rigid_bvh
from studies.avatar.proportions import REST
from studies.avatar.retargeting import retarget
from tests.corpus.motion import exporters
from tests.corpus.motion.puppet import Take, degrees_apart

angle = st.one_of(st.sampled_from([0, 90, -90, 180]), st.floats(-180, 180))
takes = st.builds(
    Take,
    frames=st.integers(2, 25),
    seed=st.integers(0, 99),
    rate=st.sampled_from([60, 100, 119.88, 240]),
    Hips=st.tuples(st.just(0), angle, st.just(0)),
    LeftArm=st.tuples(angle, angle, angle),
    RightHand=st.tuples(angle, angle, angle),
)


def table(motion):
    return list(csv.DictReader(write_csv(motion).splitlines()))


@given(takes)
def test_bvh_reads_back_as_it_was_written(take):
    motion = read_motion(exporters.bvh(take, "t"), "take.bvh")
    again = read_motion(write_bvh(motion).encode(), "take.bvh")
    np.testing.assert_allclose(again.rate, take.rate, rtol=2e-4)
    np.testing.assert_allclose(again.positions, take.positions, atol=1e-4)
    assert degrees_apart(again.orientations, take.orientations).max() < 0.2


@given(takes)
def test_csv_reads_back_as_it_was_written(take):
    motion = read_motion(exporters.bvh(take), "take.bvh")
    again = read_motion(write_csv(motion).encode(), "take.csv")
    np.testing.assert_allclose(again.rate, take.rate, rtol=5e-4)
    np.testing.assert_allclose(again.positions, take.positions, atol=1e-4)
    assert again.measured.all()


def test_csv_leaves_empty_what_the_source_does_not_give():
    joints = Take().joints()
    joints["LeftHand"][30:60] = np.nan
    motion = read_motion(exporters.csv(joints), "take.csv")
    rows = table(motion)
    assert list(rows[0]) == ["time", *(f"{name}_{axis}" for name in JOINT_NAMES for axis in "xyz")]
    assert float(rows[30]["time"]) == 0.5
    assert {row["left_toe_x"] for row in rows} == {""}
    assert [f for f, row in enumerate(rows) if not row["left_wrist_y"]] == list(range(30, 60))
    assert (read_motion(write_csv(motion).encode(), "take.csv").measured == motion.measured).all()


def test_limbs_held_in_one_pose_are_written_and_read_back_as_unmeasured():
    still = {side + joint: 0 for side in ("Left", "Right") for joint in ("UpLeg", "Leg", "Foot")}
    motion = read_motion(exporters.bvh(Take(**still)), "take.bvh")
    assert all(all(row.values()) for row in table(motion))
    for text, name in ((write_csv(motion), "take.csv"), (write_bvh(motion), "take.bvh")):
        assert (read_motion(text.encode(), name).measured == motion.measured).all()


@given(takes)
def test_rigid_bvh_holds_a_retargeted_motion_with_rotations_alone(take):
    motion = retarget(read_motion(exporters.bvh(take, "t"), "take.bvh"))
    text = write_rigid_bvh(motion, REST)
    assert (text.count("CHANNELS 6"), text.count("CHANNELS 3")) == (1, text.count("JOINT"))
    again = read_motion(text.encode(), "take.bvh")
    np.testing.assert_allclose(again.positions, motion.positions, atol=1e-4)
