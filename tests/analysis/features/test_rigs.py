"""One motion, as two files hold it."""

import numpy as np
import pytest

from analysis.features.body import Body
from analysis.features.sets import SETS
from corpus.motion.reading import read_file


def gaps(first, second, name):
    """Each feature's difference, as a share of its size. Sizes below 0.2 count as 0.2."""
    one, other = (SETS[name].compute(motion) for motion in (first, second))
    shares = np.abs(one - other) / np.maximum(np.abs(one + other) / 2, 0.2)
    return shares[~np.isnan(shares)]


@pytest.mark.parametrize("name", ["mlbns", "temporal", "extended"])
@pytest.mark.parametrize(
    ("first", "second", "typical", "nine_in_ten"),
    [
        ("cmu_3dsmax.bvh", "cmu_3dsmax_metres.bvh", 0.001, 0.01),
        ("xsens_mvn2019_upperbody.bvh", "xsens_mvn2019_upperbody.mvnx", 0.001, 0.02),
        # These two rigs differ in build and in rest pose.
        ("cmu_daz.bvh", "cmu_motionbuilder.bvh", 0.12, 0.9),
    ],
)
def test_values_are_close(real_data, name, first, second, typical, nine_in_ten):
    one, other = (read_file(real_data("zoo") / file) for file in (first, second))
    # The BVH export of an MVNX file gives the first frame to a reference pose.
    found = gaps(one, other.cut(1, other.frames) if second.endswith(".mvnx") else other, name)
    assert len(found) > len(SETS[name].names) / 2
    assert np.median(found) < typical
    assert np.percentile(found, 90) < nine_in_ten


def test_the_daz_elbow_differs_by_the_bend_in_its_rest_pose(real_data):
    daz, plain = (
        Body(read_file(real_data("zoo") / f"cmu_{rig}.bvh")) for rig in ("daz", "motionbuilder")
    )
    lines = [line.split() for line in (real_data("zoo") / "cmu_daz.bvh").read_text().splitlines()]
    upper, lower = (
        np.float64(lines[lines.index(["JOINT", joint]) + 2][1:]) for joint in ("lForeArm", "lHand")
    )
    bend = np.arccos(upper @ lower / np.linalg.norm(upper) / np.linalg.norm(lower))
    assert np.median(daz.elbows - plain.elbows) == pytest.approx(bend, abs=0.01)
