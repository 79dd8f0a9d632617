import numpy as np
import pytest

from corpus.motion.mapping import UnsureMapping
from corpus.motion.model import Joint, MotionError, Part
from corpus.motion.reading import read_motion
from tests.corpus.motion.exporters import c3d, trc
from tests.corpus.motion.puppet import LIMB_JOINTS, Take, degrees_apart, kinds, texts

TAKE = Take(Head=(30, 0, 0))
PLACES = "FHD BHD SHO ELB WRA WRB FIN ASI PSI KNE ANK HEE TOE"


def errors(motion):
    return np.linalg.norm(motion.positions - TAKE.positions, axis=2).mean(0)


def read(markers):
    return read_motion(trc(markers), "take.trc")


@pytest.mark.parametrize("prefix", ["", "Anna:", "Anna_"])
def test_joint_centres_lie_under_the_markers(prefix):
    markers = {prefix + label: at for label, at in TAKE.markers().items()}
    motion = read_motion(c3d(markers), "take.c3d")
    assert errors(motion).max() < 0.03
    assert degrees_apart(motion.orientations, TAKE.orientations).mean(0).max() < 7
    assert motion.measured.all()
    assert motion.oriented.all()
    assert "Anna" not in texts(motion)


def test_stray_markers_may_outnumber_those_with_the_actor_s_prefix():
    markers = {f"Anna_{label}": at for label, at in TAKE.markers().items()}
    strays = {f"Unlabeled_{1000 + n}": np.full((TAKE.frames, 3), np.nan) for n in range(60)}
    assert errors(read(markers | strays)).max() < 0.03


@pytest.mark.parametrize("lost", ["LASI", "RPSI"])
def test_three_corners_of_the_pelvis_are_enough(lost):
    markers = TAKE.markers()
    markers[lost][:] = np.nan
    assert errors(read(markers)).max() < 0.03


@pytest.mark.parametrize(
    "names",
    [
        "@FHD @BHD @SHO @ELB @IWR @OWR @FIN @FWT @BWT @KNE @ANK @HEL @TOE",
        "@_HDF @_HDB @_SAJ @_HLE @_RSP @_UHE @_HM2 @_IAS @_IPS @_FLE @_FAL @_FCC @_FM2",
        "@AH @PH @CAJ @HLE @RSP @USP @HM2 @IAS @IPS @FLE @FAL @FCC @FM2",
        "@.Head.Front @.Head.Rear @.Acromion @.Elbow @.Radius @.Ulna @.Hand @.ASIS @.PSIS @.Knee "
        "@.Ankle @.Heel @.Toe",
        "Head@Front Head@Back @ShoulderTop @ElbowOut @WristIn @WristOut @HandOut Waist@Front "
        "Waist@Back @KneeOut @AnkleOut @Heel @ToeIn",
        "Head_F@ Head_B@ Shoulder_@ Elbow_@ WristIn_@ WristOut_@ Finger_@ Hip_F@ Hip_B@ Knee_@ "
        "Ankle_@ Heel_@ BigToe_@",
    ],
    ids=["cmu", "qualisys", "motive biomech", "helen hayes", "motive baseline", "plain words"],
)
def test_the_common_marker_sets_give_the_same_body(names):
    table = {
        side + place: name.replace("@", side)
        for place, name in zip(PLACES.split(), names.split(), strict=True)
        for side in "LR"
    }
    motion = read({table.get(label, label): at for label, at in TAKE.markers().items()})
    np.testing.assert_allclose(motion.positions, read(TAKE.markers()).positions, atol=1e-5)


def test_a_knee_is_found_between_two_clusters():
    markers = {label: at for label, at in TAKE.markers().items() if "KNE" not in label}
    for side in ("Left", "Right"):
        for segment, bone in (("Thigh", "UpLeg"), ("Shank", "Leg")):
            corners = [(0.05, -0.15, 0.02), (-0.05, -0.2, 0.04), (0, -0.3, -0.03)]
            for index, corner in enumerate(corners, 1):
                at = TAKE.at[side + bone] + TAKE.turns[side + bone] @ corner
                markers[f"{side[0]}{segment}{index}"] = at
    assert errors(read(markers))[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE]].max() < 0.04


def test_a_hidden_marker_is_rebuilt_from_its_segment():
    markers = TAKE.markers()
    markers["LASI"][20:80] = np.nan
    motion = read(markers)
    np.testing.assert_allclose(motion.positions, read(TAKE.markers()).positions, atol=1e-3)
    assert motion.measured.all()
    assert "gap" in kinds(motion)


def test_mirrored_markers_are_reflected_back():
    motion = read({label: at * (-1, 1, 1) for label, at in TAKE.markers().items()})
    assert errors(motion)[LIMB_JOINTS].max() < 0.03
    assert degrees_apart(motion.orientations, TAKE.orientations).mean(0).max() < 7


def test_a_head_without_markers_is_not_measured():
    motion = read({label: at for label, at in TAKE.markers().items() if "HD" not in label})
    assert not motion.measured[:, [Joint.HEAD, Joint.HEAD_TOP]].any()
    assert not motion.oriented[Part.HEAD]


def test_legs_alone_are_refused_but_unknown_arms_are_asked_about():
    markers, legs = TAKE.markers(), PLACES.split()[7:]
    with pytest.raises(MotionError, match=r"too little of the body.* arms"):
        read({label: at for label, at in markers.items() if label[1:] in legs})
    with pytest.raises(UnsureMapping):
        read({k if k[1:] in legs else f"m{i}": at for i, (k, at) in enumerate(markers.items())})
