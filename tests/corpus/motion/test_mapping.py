import json
import pickle
import re

import numpy as np
import pytest

from corpus.motion.mapping import ASKED_JOINTS, REQUIRED_JOINTS, UnsureMapping
from corpus.motion.model import JOINT_NAMES, Joint, MotionError, Part
from corpus.motion.names import without_prefixes
from corpus.motion.reading import read_motion
from tests.corpus.motion.exporters import Z_UP, bvh, csv, trc
from tests.corpus.motion.puppet import BONES, LIMB_JOINTS, Take, degrees_apart, kinds, texts

TAKE = Take()
NUMBERED = {name: f"p{index}" for index, name in enumerate(BONES)}
ANSWER = {joint: f"p{JOINT_NAMES.index(joint)}" for joint in ASKED_JOINTS if "toe" not in joint}


def read(data, name="take.bvh", **options):
    return read_motion(data, name, **options)


def assert_limbs(motion, take=TAKE):
    np.testing.assert_allclose(
        motion.positions[:, LIMB_JOINTS], take.positions[:, LIMB_JOINTS], atol=1e-3
    )


def renamed(pattern, parts):
    table = dict(
        zip(("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"), parts.split(), strict=True)
    )

    def rename(name):
        found = re.fullmatch("(Left|Right)(.*)", name)
        if not found:
            return name
        side, part = found[1], table[found[2]]
        return pattern.format(side=side, S=side[0], s=side[0].lower(), part=part)

    return rename


@pytest.mark.parametrize("rest", ["hanging", "t", "bones"])
@pytest.mark.parametrize("bow", [-30, 0, 55])
def test_orientations_ignore_the_rest_pose_and_keep_a_bowed_head(rest, bow):
    take = Take(Head=(bow, 20, 0), LeftHand=(0, 70, 10))
    motion = read(bvh(take, rest))
    assert_limbs(motion, take)
    apart = degrees_apart(motion.orientations, take.orientations).max(0)
    assert apart[: Part.LEFT_FOOT].max() < 0.2
    # A rig laid along its bones does not say when a foot is flat, so that is estimated.
    assert apart[Part.LEFT_FOOT :].max() < (6 if rest == "bones" else 0.2)


@pytest.mark.parametrize(
    "rename",
    [
        renamed("{side}{part}", "Shoulder Elbow Wrist Hip Knee Ankle"),
        renamed("{s}{part}", "Shldr ForeArm Hand Thigh Shin Foot"),
        renamed("{s}{part}", "humerus radius hand femur tibia foot"),
        renamed("{part}_{s}", "upperarm lowerarm hand thigh calf foot"),
        renamed("DEF-{part}.{S}", "upper_arm forearm hand thigh shin foot"),
        renamed("{S}{part}", "UArm FArm Hand Thigh Shin Foot"),
        renamed("{part}{side}", "Shoulder Elbow Wrist Leg Knee Ankle"),
    ],
)
def test_the_common_ways_of_naming_are_known(rename):
    motion = read(bvh(TAKE, rename=rename))
    assert_limbs(motion)
    assert "by their names" in texts(motion)


@pytest.mark.parametrize("rest", ["hanging", "t", "bones"])
def test_a_rig_without_telling_names_is_mapped_by_its_shape(rest):
    motion = read(bvh(TAKE, rest, rename=NUMBERED.get))
    assert_limbs(motion)
    np.testing.assert_allclose(motion.positions[:, :6], TAKE.positions[:, :6], atol=1e-3)
    assert "from the shape" in texts(motion)


@pytest.mark.parametrize(
    ("scale", "word"),
    [(1, "as metres"), (10, "decimetres"), (1 / 0.0254, "inches"), (1000, "millimetres")],
)
def test_the_unit_is_found_from_the_size_of_the_body(scale, word):
    motion = read(bvh(TAKE, scale=scale))
    assert_limbs(motion)
    assert word in texts(motion)


def test_a_body_in_no_known_unit_gets_a_standard_size_and_a_warning():
    motion = read(bvh(TAKE, scale=300))
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=0.01)
    assert [note.level for note in motion.notes if note.kind == "units"] == ["warning"]


@pytest.mark.parametrize("rest", ["t", "bones"])
@pytest.mark.parametrize("world", [Z_UP, Z_UP.T, np.diag([-1, -1, 1]), np.diag([-1, 1, 1])])
def test_other_axes_and_mirrored_files_give_the_same_body(world, rest):
    motion = read(bvh(TAKE, rest, world=world))
    assert_limbs(motion)
    assert degrees_apart(motion.orientations, TAKE.orientations)[:, :5].max() < 0.2
    assert ("mirrored" in kinds(motion)) == (np.linalg.det(world) < 0)


def test_someone_lying_on_the_floor_is_not_stood_up():
    take = Take(Hips=(-90, 0, 0))
    take.at["Hips"][:] = 0.3, 0.12, 2
    assert abs(read(bvh(take)).positions[:, Joint.HEAD, 1]).max() < 0.3


@pytest.mark.parametrize("heading", [0, 90, 180, 270])
def test_someone_lying_in_a_file_with_z_up_is_not_stood_up(heading):
    take = Take(Hips=(-90, heading, 0))
    take.at["Hips"][:] = 2, 0.12, 2
    motion = read(bvh(take, "t", world=Z_UP))
    assert abs(motion.positions[:, Joint.HEAD, 1]).max() < 0.3


def test_someone_crouching_in_a_file_without_a_floor_keeps_the_usual_axis():
    bends = {"UpLeg": (-150, 0, 0), "Leg": (145, 0, 0)}
    take = Take(Hips=(60, 0, 0), **{s + j: bends[j] for s in ("Left", "Right") for j in bends})
    take.at["Hips"][:] = 0, 0, -2
    np.testing.assert_allclose(read(bvh(take)).orientations, take.orientations, atol=0.01)


def test_a_quadruped_is_refused_but_a_crawling_person_is_not():
    limbs = {side + limb: (-115, 0, 0) for side in ("Left", "Right") for limb in ("Arm", "UpLeg")}
    take = Take(Hips=(115, 0, 0), **limbs)
    assert read(bvh(take, "bones")).frames == take.frames
    assert read(csv(take.joints()), "take.csv").frames == take.frames
    dog = {
        f"{side}_{joint}": np.tile([x, 0.4 - 0.18 * down, z - 0.04 * (down == 1)], (9, 1))
        for side, x in (("left", 0.08), ("right", -0.08))
        for limb, z in (("shoulder elbow wrist", 0.5), ("hip knee ankle", 0))
        for down, joint in enumerate(limb.split())
    }
    with pytest.raises(MotionError, match="quadruped"):
        read(csv(dog), "take.csv")


def test_named_columns_that_are_no_positions_are_not_taken_for_a_body():
    velocities = {name: np.gradient(at, axis=0) for name, at in TAKE.joints().items()}
    with pytest.raises(UnsureMapping, match="do not have a person's proportions"):
        read(csv({name: 100 * v for name, v in velocities.items()}), "take.csv")


def test_a_rig_without_legs_gets_stand_ins_that_are_marked():
    motion = read(bvh(TAKE, without=("LeftUpLeg", "RightUpLeg")))
    assert motion.measured.all(0).tolist() == [True] * 14 + [False] * 8
    assert motion.oriented.tolist() == [True] * 5 + [False] * 2
    assert abs(motion.positions[:, Joint.LEFT_ANKLE, 1]).max() < 0.15
    assert "absent" in kinds(motion)


def test_a_rig_without_arms_covers_too_little():
    with pytest.raises(MotionError, match="too little of the body"):
        read(bvh(TAKE, without=("LeftArm", "RightArm")))


def test_two_people_in_one_file_are_refused():
    both = {f"{who}:{label}": at for who in "AB" for label, at in TAKE.markers().items()}
    with pytest.raises(MotionError, match="more than one person"):
        read(trc(both), "take.trc")


def nameless(take=TAKE, prefix="Anna:", scale=1):
    return csv({prefix + NUMBERED[name]: scale * at for name, at in take.joints().items()})


def question(data):
    with pytest.raises(UnsureMapping) as raised:
        read(data, "take.csv", mapping_for=lambda signature: None)
    return raised.value


def test_an_unsure_mapping_asks_once_for_a_skeleton():
    unsure = pickle.loads(pickle.dumps(question(nameless())))
    asked = json.loads(json.dumps(unsure.question, allow_nan=False))
    assert asked["names"][:2] == ["p0", "p1"]
    assert asked["parents"] == [-1] * 17
    assert asked["pose"][Joint.HEAD][1] > asked["pose"][Joint.PELVIS][1] + 0.5
    assert set(REQUIRED_JOINTS) < set(ASKED_JOINTS) <= set(JOINT_NAMES)

    other = Take(seed=1)
    saved = {unsure.signature: ANSWER}
    motion = read(nameless(other, "Ben:", 1000), "take.csv", mapping_for=saved.get)
    assert_limbs(motion, other)
    assert "that the lab saved" in texts(motion)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"left_wrist": ""}, "lacks the left wrist"),
        ({"head": "Anna"}, "its head is not in the file"),
        ({"left_knee": "p19"}, "also given as another joint"),
        ({"tail": "p1"}, "does not have"),
        ({"left_elbow": "p15", "left_knee": "p7"}, "proportions"),
        ({"left_hip": "p18", "right_hip": "p14"}, "left and right are swapped"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_fault(change, reason):
    with pytest.raises(MotionError, match=reason) as raised:
        read(nameless(), "take.csv", mapping_for=lambda signature: ANSWER | change)
    assert not isinstance(raised.value, UnsureMapping)


def test_a_name_that_is_only_the_shared_prefix_is_kept():
    names = without_prefixes(["Rig_", *(f"Rig_{name}" for name in BONES), "Rig_Hips"])
    assert names == ("Rig_", *BONES, "Hips#2")
