import numpy as np
import pytest

from corpus.motion.formats import c3d, csm, trc
from corpus.motion.model import MotionError
from corpus.motion.reading import read_motion
from tests.corpus.motion import exporters
from tests.corpus.motion.puppet import LIMB_JOINTS, Take, degrees_apart, kinds, texts

TAKE = Take()
MARKERS = TAKE.markers()
MARKERS["LKNE"][10:13] = np.nan
MARKERS["RTOE"][20] = np.nan


def assert_true(motion):
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=0.01)
    np.testing.assert_allclose(
        motion.positions[:, LIMB_JOINTS], TAKE.positions[:, LIMB_JOINTS], atol=1e-4
    )
    assert degrees_apart(motion.orientations, TAKE.orientations).max() < 0.2
    assert "Anna" not in texts(motion)


@pytest.mark.parametrize(
    ("module", "data"),
    [
        *(
            pytest.param(c3d, exporters.c3d(MARKERS, machine, whole), id=f"{machine} {whole}")
            for machine in ("intel", "dec", "mips")
            for whole in (False, True)
        ),
        pytest.param(trc, exporters.trc(MARKERS), id="trc"),
        pytest.param(trc, exporters.trc(MARKERS).replace(b"\t\t\t\r", b"\r"), id="trc, trimmed"),
        pytest.param(csm, exporters.csm(MARKERS), id="csm"),
        pytest.param(csm, exporters.csm(MARKERS, "DROPOUT DROPOUT DROPOUT"), id="csm, thrice"),
        pytest.param(csm, exporters.csm(MARKERS, "0 0 0"), id="csm, zeros"),
    ],
)
def test_marker_files_give_each_marker_and_its_gaps(module, data):
    capture = module.read(data)
    assert (capture.skeleton.names, capture.rate) == (tuple(MARKERS), TAKE.rate)
    found = capture.pose(slice(None))[:, 0].swapaxes(1, 2) @ exporters.Z_UP / 1000
    np.testing.assert_allclose(found, np.stack(list(MARKERS.values())), atol=1e-4)


def test_a_c3d_longer_than_its_header_can_count_is_read_whole():
    short = exporters.c3d({"C7": np.ones((2, 3))}, analog=0)
    data = short[:8] + b"\xff\xff" + short[10:] + short[-16:] * 70_000 + bytes(160)
    assert c3d.read(data).frames == 70_002


def test_mvnx_gives_the_body_without_its_calibration_poses():
    motion = read_motion(exporters.mvnx(TAKE), "take.mvnx")
    assert_true(motion)
    assert "reference_pose" in kinds(motion)


def test_mvnx_with_gloves_gives_the_same_body():
    gloves = b'<fingerTrackingSegmentsLeft><segment label="LeftCarpus"/>'
    gloves += b"</fingerTrackingSegmentsLeft><frames>"
    assert_true(read_motion(exporters.mvnx(TAKE).replace(b"<frames>", gloves), "take.mvnx"))


def test_mvnx_never_expands_entities():
    data = b'<!DOCTYPE mvnx [<!ENTITY a "aaaa">]>' + exporters.mvnx(TAKE)
    with pytest.raises(MotionError, match="declares entities"):
        read_motion(data, "take.mvnx")


@pytest.mark.parametrize("radians", [False, True])
def test_amc_gives_the_body_and_says_that_its_rate_is_assumed(radians):
    asf, amc = exporters.acclaim(TAKE, radians)
    motion = read_motion(amc, "take.amc", companion=asf)
    assert_true(motion)
    assert motion.rate == 120
    assert "120 a second was assumed" in texts(motion)


def test_amc_needs_its_own_skeleton():
    asf, amc = exporters.acclaim(TAKE)
    with pytest.raises(MotionError, match="needs its ASF"):
        read_motion(amc, "take.amc")
    with pytest.raises(MotionError, match=r"line \d+: .* does not fit the ASF"):
        read_motion(amc, "take.amc", companion=asf.replace(b"Neck", b"Nape"))


@pytest.mark.parametrize("sides", [("Left", "Right"), ("Right", "Left")])
def test_ptd_is_unmirrored_whichever_side_comes_first(sides):
    motion = read_motion(exporters.ptd(TAKE, sides), "take.ptd")
    np.testing.assert_allclose(
        motion.positions[:, LIMB_JOINTS], TAKE.positions[:, LIMB_JOINTS], atol=1e-4
    )
    assert "inches" in texts(motion)
    assert motion.oriented.tolist() == [True, True] + [False] * 5
