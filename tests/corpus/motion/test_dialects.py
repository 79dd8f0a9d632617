"""The puppet under the names, helper joints and table layouts of other exporters."""

import re

import numpy as np
import pytest

from corpus.motion.mapping import UnsureMapping
from corpus.motion.model import MotionError
from corpus.motion.reading import is_motion_table, read_motion
from tests.corpus.motion import exporters
from tests.corpus.motion.puppet import LIMB_JOINTS, Take, degrees_apart, kinds

TAKE = Take()
MIDDLE = ("Hips", "Spine", "Chest", "Neck", "Head")
SIDED = ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")


def spelled(pattern, sides, words, joints=SIDED):
    return {
        side + joint: pattern.format(side=own, name=word)
        for side, own in zip(("Left", "Right"), sides.split(), strict=True)
        for joint, word in zip(joints, words.split(), strict=True)
        if word != "-"
    }


# The trunk; how a side is written; the limbs; the helpers above, and beside, each limb joint.
RIGS = {
    "SMPL": (
        "m_avg_Pelvis m_avg_Spine1 m_avg_Spine3 m_avg_Neck m_avg_Head",
        ("m_avg_{side}_{name}", "L R"),
        "Shoulder Elbow Wrist Hip Knee Ankle",
        "Collar - - - - -",
        "- - - - - -",
    ),
    "Unreal": (
        "pelvis spine_01 spine_03 neck_01 head",
        ("{name}_{side}", "l r"),
        "upperarm lowerarm hand thigh calf foot",
        "clavicle - - - - -",
        "- upperarm_twist_01 lowerarm_twist_01 ik_foot thigh_twist_01 calf_twist_01",
    ),
    "Rigify": (
        "spine spine.001 spine.003 spine.004 spine.006",
        ("{name}.{side}", "L R"),
        "upper_arm forearm hand thigh shin foot",
        "shoulder - - - - -",
        "breast - - pelvis - -",
    ),
    "Rigify deforming": (
        "DEF-spine DEF-spine.001 DEF-spine.003 DEF-spine.004 DEF-spine.006",
        ("DEF-{name}.{side}", "L R"),
        "upper_arm forearm hand thigh shin foot",
        "shoulder upper_arm.001 forearm.001 - thigh.001 shin.001",
        "breast - - pelvis - -",
    ),
    "Biped": (
        "Bip001_Pelvis Bip001_Spine Bip001_Spine1 Bip001_Neck Bip001_Head",
        ("Bip001 {side} {name}", "L R"),
        "UpperArm Forearm Hand Thigh Calf Foot",
        "Clavicle - - - - -",
        "- - ForeTwist - - -",
    ),
    "Character Creator": (
        "CC_Base_Hip CC_Base_Waist CC_Base_Spine02 CC_Base_NeckTwist01 CC_Base_Head",
        ("CC_Base_{side}_{name}", "L R"),
        "Upperarm Forearm Hand Thigh Calf Foot",
        "Clavicle - - - - -",
        "RibsTwist UpperarmTwist01 ElbowShareBone - ThighTwist01 KneeShareBone",
    ),
    "Genesis": (
        "hip abdomenLower chestUpper neckLower head",
        ("{side}{name}", "l r"),
        "ShldrBend ForearmBend Hand ThighBend Shin Foot",
        "Collar ShldrTwist ForearmTwist - ThighTwist -",
        "Pectoral - - - - -",
    ),
    "VRoid": (
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
        ("J_Bip_{side}_{name}", "L R"),
        "UpperArm LowerArm Hand UpperLeg LowerLeg Foot",
        "Shoulder - - - - -",
        "Bust1 - - - - -",
    ),
    "MMD": (
        "センター 上半身 上半身2 首 頭",
        ("{side}{name}", "左 右"),
        "腕 ひじ 手首 足 ひざ 足首",
        "肩 腕捩 手捩 - - -",
        "- - - 足IK - -",
    ),
    "MMD in Blender": (
        "センター 上半身 上半身2 首 頭",
        ("{name}.{side}", "L R"),
        "腕 ひじ 手首 足 ひざ 足首",
        "肩 腕捩 手捩 - - -",
        "- - - - - -",
    ),
    "Second Life": (
        "mPelvis mTorso mChest mNeck mHead",
        ("m{name}{side}", "Left Right"),
        "Shoulder Elbow Wrist Hip Knee Ankle",
        "Collar - - - - -",
        "- - - - - -",
    ),
    "MotionBuilder": (
        "Hips Spine Spine1 Neck Head",
        ("{side}{name}", "Left Right"),
        "Arm ForeArm Hand UpLeg Leg Foot",
        "Shoulder ArmRoll ForeArmRoll - UpLegRoll LegRoll",
        "- - - - - -",
    ),
}


@pytest.mark.parametrize("rest", ["t", "bones"])
@pytest.mark.parametrize("rig", RIGS)
def test_rigs_of_other_exporters(rig, rest):
    trunk, sides, *rows = RIGS[rig]
    limbs, above, beside = (spelled(*sides, row) for row in rows)
    names = dict(zip(MIDDLE, trunk.split(), strict=True)) | limbs
    data = exporters.bvh(TAKE, rest, rename=names.get, above=above, beside=beside)
    motion = read_motion(data, "TAKE.BVH")
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=0.03)
    assert degrees_apart(motion.orientations, TAKE.orientations)[:, :3].max() < 2
    assert "mirrored" not in kinds(motion)


# The trunk; how a side is written; the limbs; the collar bone and the ball of the foot.
TABLES = {
    "Kinect 2": (
        "SpineBase SpineMid - SpineShoulder Head",
        ("{name}{side}", "Left Right"),
        "Shoulder Elbow Wrist Hip Knee Ankle",
        "- Foot",
    ),
    "Azure Kinect": (
        "PELVIS SPINE_NAVEL SPINE_CHEST NECK HEAD",
        ("{name}_{side}", "LEFT RIGHT"),
        "SHOULDER ELBOW WRIST HIP KNEE ANKLE",
        "CLAVICLE FOOT",
    ),
    "Pose2Sim": (
        "Hip - - Neck Head",
        ("{side}{name}", "L R"),
        "Shoulder Elbow Wrist Hip Knee Ankle",
        "- BigToe",
    ),
    "Motive": (
        "Hip Ab Chest Neck Head",
        ("{side}{name}", "L R"),
        "UArm FArm Hand Thigh Shin Foot",
        "Shoulder Toe",
    ),
    "Theia": (
        "pelvis - - torso head",
        ("{side}_{name}", "l r"),
        "uarm larm hand thigh shank foot",
        "- toes",
    ),
    "Human3.6M": (
        "Hip Spine - Thorax Head",
        ("{side}{name}", "L R"),
        "Shoulder Elbow Wrist Hip Knee Foot",
        "- -",
    ),
    "Xsens": (
        "Pelvis L3 T8 Neck Head",
        ("{side} {name}", "Left Right"),
        "UpperArm Forearm Hand UpperLeg LowerLeg Foot",
        "Shoulder Toe",
    ),
    "Mixamo": (
        "Hips Spine Spine2 Neck Head",
        ("{side}{name}", "Left Right"),
        "Arm ForeArm Hand UpLeg Leg Foot",
        "Shoulder ToeBase",
    ),
}


def points(table):
    trunk, sides, limbs, others = TABLES[table]
    at = TAKE.at | {f"{side}Collar": TAKE.at["Neck"] - (0, 0.04, 0) for side in ("Left", "Right")}
    names = dict(zip(MIDDLE, trunk.split(), strict=True)) | spelled(*sides, limbs)
    names |= spelled(*sides, others, ("Collar", "Foot."))
    return {name: at[joint] for joint, name in names.items() if name != "-"}


def assert_limbs(motion, tolerance=0.002):
    found, true = motion.positions[:, LIMB_JOINTS], TAKE.positions[:, LIMB_JOINTS]
    assert np.linalg.norm(found - true, axis=2).max() < tolerance
    assert motion.measured[:, LIMB_JOINTS].all()
    assert motion.rate == TAKE.rate


@pytest.mark.parametrize("table", TABLES)
def test_joints_of_other_exporters(table):
    assert_limbs(read_motion(exporters.csv(points(table)), "take.csv"))
    assert_limbs(read_motion(exporters.trc(points(table)), "take.trc"))


@pytest.mark.parametrize("suffix", ["_study", ""])
def test_opencap_gives_keypoints_and_the_markers_that_it_infers(suffix):
    markers = TAKE.markers()
    names = {"ASI": "ASIS", "PSI": "PSIS", "SHO": "shoulder", "ELB": "lelbow", "WRA": "lwrist"}
    names |= {"WRB": "mwrist", "KNE": "knee", "ANK": "ankle", "HEE": "calc", "TOE": "toe"}
    inferred = {
        f"{side}_{name}{suffix}": markers[side.upper() + marker]
        for side in "rL"
        for marker, name in names.items()
    }
    keypoints = points("Pose2Sim") if suffix else {}
    assert_limbs(read_motion(exporters.trc(keypoints | inferred), "take.trc"), 0.04)


def test_an_unknown_name_in_an_arm_is_asked_about_and_not_called_missing():
    joints = {name.replace("ForeArm", "Codo"): at for name, at in TAKE.joints().items()}
    with pytest.raises(UnsureMapping):
        read_motion(exporters.csv(joints), "take.csv")


def test_end_sites_that_point_down_from_a_t_pose_do_not_bend_the_hands():
    data = exporters.bvh(TAKE, "t")
    data, count = re.subn(rb"(End Site\s+{\s+OFFSET) -?18.0+ \S+", rb"\1 0 -14", data)
    assert count == 2
    np.testing.assert_allclose(read_motion(data, "take.bvh").positions, TAKE.positions, atol=0.01)


def cells(points, frame):
    return [f"{1000 * value:.3f}" for track in points.values() for value in track[frame]]


def nexus(before=(), after=()):
    markers = TAKE.markers()
    rows = [
        *before,
        "Trajectories",
        "60",
        ",," + "".join(f"Anna:{name},,," for name in markers),
        "Frame,Sub Frame" + ",X,Y,Z" * len(markers),
        "," + ",mm" * 3 * len(markers),
        *(",".join([str(f + 1), "0", *cells(markers, f)]) for f in range(TAKE.frames)),
        "",
        *after,
    ]
    return "\r\n".join(rows).encode("utf-8-sig")


PLATES = [
    "Devices",
    "600",
    ",,Plate - Force,,,Plate - Moment,,,Plate - CoP,,",
    "Frame,Sub Frame,Fx,Fy,Fz,Mx,My,Mz,Cx,Cy,Cz",
    ",,N,N,N,N.mm,N.mm,N.mm,mm,mm,mm",
    *(f"{row // 10 + 1},{row % 10}" + ",0.5" * 9 for row in range(900)),
    "",
]
OUTPUTS = [
    "Model Outputs",
    "60",
    ",," + "".join(f"Anna:{name},,," for name in ("LHJC", "RHJC", "LKJC", "RKJC")),
    "Frame,Sub Frame" + ",X,Y,Z" * 4,
    "," + ",mm" * 12,
    *(f"{row + 1},0" + ",0.5" * 12 for row in range(90)),
    "",
]


@pytest.mark.parametrize(
    "others", [{}, {"before": PLATES}, {"before": OUTPUTS}, {"after": PLATES + OUTPUTS}]
)
def test_nexus_tables_hold_other_sections_too(others):
    assert_limbs(read_motion(nexus(**others), "take.csv"), 0.04)
    assert is_motion_table(nexus(**others)[:4096])


def test_a_nexus_table_without_markers_is_refused_as_such():
    with pytest.raises(MotionError, match="export the trajectories"):
        read_motion("\n".join(PLATES + OUTPUTS).encode(), "take.csv")


def motive(bones, markers):
    columns = [
        (kind, name, quantity, axis)
        for kind, names, quantities in (
            ("Bone", bones, {"Rotation": "XYZW", "Position": "XYZ"}),
            ("Bone Marker", markers, {"Position": "XYZ"}),
            ("Marker", markers, {"Position": "XYZ"}),
        )
        for name in names
        for quantity, axes in quantities.items()
        for axis in axes
    ]
    at = bones | markers
    rows = [
        "Format Version,1.23,Capture Frame Rate,240,Export Frame Rate,60,Length Units,Meters",
        "",
        ",Type," + ",".join(column[0] for column in columns),
        ",Name," + ",".join(f"Anna:{column[1]}" for column in columns),
        ",ID," + ",".join(str(index // 3) for index in range(len(columns))),
        ",," + ",".join(column[2] for column in columns),
        "Frame,Time (Seconds)," + ",".join(column[3] for column in columns),
    ]
    for f in range(TAKE.frames):
        values = [at[n][f, "XYZ".index(a)] if q == "Position" else 0.5 for _, n, q, a in columns]
        rows.append(",".join(f"{value:.6f}" for value in (f, f / 60, *values)))
    return "\n".join(rows).encode()


def test_motive_tables_hold_bones_markers_or_both():
    assert_limbs(read_motion(motive(points("Motive"), {}), "take.csv"))
    assert_limbs(read_motion(motive({}, TAKE.markers()), "take.csv"), 0.04)
    assert_limbs(read_motion(motive(points("Motive"), TAKE.markers()), "take.csv"), 0.04)
