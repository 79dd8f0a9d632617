"""Files as real tools wrote them."""

import itertools
import re
from functools import cache

import numpy as np
import pytest

from corpus.motion.formats import bvh, c3d
from corpus.motion.model import Joint, MotionError, Part
from corpus.motion.reading import SUFFIXES, read_file, read_motion
from corpus.motion.writing import write_bvh, write_csv
from tests.corpus.motion.exporters import Z_UP
from tests.corpus.motion.puppet import LIMB_JOINTS, degrees_apart, kinds, texts

REFUSED = {
    "makehuman_single_pose.bvh": "a single pose",
    "not_human_elephant.bvh": "quadruped",
    "subject_prefixes.c3d": "too little of the body",
    "vicon_pig_dec.c3d": "too little of the body",
}
WALKS = (
    "cmu_02_01.amc cmu_walk_12_01.bvh games105_metres.bvh long_turning_angry.bvh mips_float.c3d "
    "motion_analysis_gaps.trc paco_walk.ptd qualisys.c3d vicon_pig_fullbody.c3d"
)
read = cache(read_file)


@pytest.fixture(scope="module")
def zoo(real_data):
    paths = [path for path in sorted(real_data("zoo").iterdir()) if path.suffix in SUFFIXES]
    motions = {path.name: read(path) for path in paths if path.name not in REFUSED}
    assert len(motions) == 35
    return motions


def bones(motion, starts, ends):
    vectors = motion.positions[:, ends] - motion.positions[:, starts]
    return vectors[motion.measured[:, Joint.PELVIS]]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize(("name", "reason"), REFUSED.items())
def test_what_is_no_whole_moving_person_is_refused(real_data, name, reason):
    with pytest.raises(MotionError, match=reason) as raised:
        read_file(real_data("zoo") / name)
    assert "Subj" not in str(raised.value)


def test_every_other_file_is_an_upright_person_of_a_persons_size(zoo):
    for name, motion in zoo.items():
        # Some actors stoop or crouch for most of their take.
        rising = unit(bones(motion, Joint.PELVIS, Joint.NECK))[:, 1]
        assert np.median(rising) > 0.6, name
        assert np.percentile(rising, 90) > 0.9, name
        chain = bones(motion, [0, 1, 2, 3, 4, 14, 15], [1, 2, 3, 4, 5, 15, 16])
        assert 1.3 < np.median(np.linalg.norm(chain, axis=2).sum(1)) < 1.95, name
        hips = np.linalg.norm(bones(motion, Joint.LEFT_HIP, Joint.RIGHT_HIP), axis=1)
        assert 0.12 < np.median(hips) < 0.27, name
        np.testing.assert_allclose(np.linalg.det(motion.orientations), 1, atol=1e-3)
        assert "mirrored" not in kinds(motion), name
        assert "subj" not in texts(motion).lower(), name


def test_knees_bend_forwards_and_heads_feet_and_chests_agree(zoo):
    for name, motion in zoo.items():
        axes = motion.orientations[motion.measured[:, Joint.PELVIS]]
        left = axes[:, Part.CHEST, :, 0]
        hinges = np.cross(*(unit(bones(motion, [j, j + 4], [j + 1, j + 5])) for j in (14, 15)))
        # Someone who only stands may lock their knees a degree or two past straight.
        assert np.einsum("flc,fc->", hinges, left) / len(left) > -0.06, name
        feet = unit(bones(motion, [16, 20], [17, 21]).sum(1))
        assert np.median((feet * axes[:, Part.CHEST, :, 2]).sum(1)) > 0, name
        for part in (Part.HEAD, Part.LEFT_FOOT, Part.RIGHT_FOOT):
            assert np.median((axes[:, part, :, 0] * left).sum(1)) > 0.4, (name, part)
            assert np.percentile(axes[:, part, 1, 1], 90) > 0.8, (name, part)


@pytest.mark.parametrize("name", WALKS.split())
def test_walkers_face_where_they_go(zoo, name):
    motion = zoo[name]
    steps = np.diff(motion.positions[:, Joint.PELVIS], axis=0) * (1, 0, 1)
    left = motion.positions[1:, Joint.LEFT_HIP] - motion.positions[1:, Joint.RIGHT_HIP]
    ahead = (steps * unit(np.cross(left, (0, 1, 0)))).sum()
    assert ahead > 0.8 * np.linalg.norm(steps, axis=1).sum()


def test_the_two_xsens_exports_agree(zoo):
    rig, mvnx = zoo["xsens_mvn2019_upperbody.bvh"], zoo["xsens_mvn2019_upperbody.mvnx"].cut(1, 999)
    np.testing.assert_allclose(rig.positions, mvnx.positions, atol=0.002)
    assert degrees_apart(rig.orientations, mvnx.orientations).max() < 0.5
    assert (rig.measured == mvnx.measured).all()
    assert not rig.measured[:, Joint.LEFT_KNEE].any()


def test_the_take_in_two_units_agrees(zoo):
    metres = zoo["cmu_3dsmax_metres.bvh"].positions[:994]
    np.testing.assert_allclose(zoo["cmu_3dsmax.bvh"].positions, metres, atol=0.002)


def test_the_take_on_two_rigs_agrees(zoo):
    starts, ends = [0, 6, 10, 14, 15, 18, 19, 7, 11], [3, 7, 11, 15, 16, 19, 20, 8, 12]
    a, b = (unit(bones(zoo[f"cmu_{rig}.bvh"], starts, ends)) for rig in ("daz", "motionbuilder"))
    apart = np.median(np.degrees(np.arccos((a * b).sum(2).clip(-1, 1))), 0)
    assert apart[:-2].max() < 8
    # The Daz file copies the angles onto a rig whose forearms are bent by 17 degrees at rest.
    assert apart[-2:].max() < 21


def test_joint_centres_agree_with_those_that_plug_in_gait_stored(zoo, real_data):
    name = "vicon_pig_fullbody.c3d"
    capture = c3d.read((real_data("zoo") / name).read_bytes())
    labels = [s + j for limb in ("HUP HUO RAO", "FEP FEO TIO") for s in "LR" for j in limb.split()]
    stored = capture.pose(slice(None))[[capture.skeleton.names.index(n) for n in labels], 0]
    apart = zoo[name].positions[:, LIMB_JOINTS] - stored.transpose(2, 0, 1) @ Z_UP / 1000
    assert np.linalg.norm(apart, axis=2).mean(0).max() < 0.035


def test_every_file_reads_back_from_what_we_write(zoo):
    for name, whole in zoo.items():
        motion = whole.cut(max(whole.frames // 2 - 40, 0), whole.frames // 2 + 40)
        again = read_motion(write_bvh(motion).encode(), "a.bvh")
        apart = np.linalg.norm(again.positions - motion.positions, axis=2)
        assert apart[:, LIMB_JOINTS].max() < 1e-3, name
        assert np.median(apart, 0).max() < 0.03, name
        assert degrees_apart(again.orientations, motion.orientations).max() < 0.5, name
        again = read_motion(write_csv(motion).encode(), "a.csv")
        apart = np.linalg.norm(again.positions - motion.positions, axis=2)
        assert apart[:, LIMB_JOINTS][motion.measured[:, LIMB_JOINTS]].max() < 1e-4, name


def test_rigs_stripped_of_their_names_give_the_same_limbs(zoo, real_data):
    # This actor's hips are turned sideways by a slipped sensor, so nothing tells the legs apart.
    for name in sorted({name for name in zoo if name.endswith(".bvh")} - {"neuron_6ch.bvh"}):
        numbers = itertools.count()
        data = re.sub(
            rb"(ROOT|JOINT)[ \t]+[^\r\n]+",
            lambda found, numbers=numbers: b"%s n%d" % (found[1], next(numbers)),
            (real_data("zoo") / name).read_bytes(),
        )
        found = read_motion(data, name).positions[:, LIMB_JOINTS]
        np.testing.assert_allclose(found, zoo[name].positions[:, LIMB_JOINTS], atol=1e-5)


@pytest.mark.parametrize(
    ("corpus", "sad", "other"),
    [
        ("bandai", "dataset-1_walk_sad_001.bvh", "dataset-1_walk_proud_001.bvh"),
        ("gait", "k_walk_sad.bvh", "k_walk_regular.bvh"),
    ],
)
def test_a_sad_walker_looks_down_with_the_hands_hanging(real_data, corpus, sad, other):
    sad, other = (read(next(real_data(corpus).rglob(n))).orientations for n in (sad, other))
    assert sad[:, Part.HEAD, 1, 2].mean() < other[:, Part.HEAD, 1, 2].mean() - 0.3
    assert sad[:, [Part.LEFT_HAND, Part.RIGHT_HAND], 1, 1].mean() > 0.8


def test_every_take_on_one_rig_has_its_thumbs_on_the_same_side(real_data):
    paths = sorted(real_data("bandai").rglob("*.bvh"))[::4]
    sides = set()
    for path in paths:
        capture, motion = bvh.read(path.read_bytes()), read_file(path)
        hands = [capture.skeleton.names.index(name) for name in ("Hand_L", "Hand_R")]
        own = capture.pose(slice(-1, None))[hands, 1:, :, 0]
        thumbs = motion.orientations[-1, [Part.LEFT_HAND, Part.RIGHT_HAND], :, 2]
        sides.add(tuple(np.einsum("hac,hc->ha", own, thumbs).round().ravel().tolist()))
    assert sides == {(0, 0, 1, 0, 0, -1)}
