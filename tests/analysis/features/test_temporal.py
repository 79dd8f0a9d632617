from math import hypot, pi

import numpy as np
import pytest

from analysis.features.profiles import profile
from analysis.features.temporal import PROFILE

pytestmark = pytest.mark.filterwarnings("error")

TIME = np.arange(601) / 60


def shape(*corners):
    return dict(zip(PROFILE, profile(np.interp(TIME, *zip(*corners, strict=True))), strict=True))


def test_three_peaks():
    # Triangles of area 2, 6 and 3, centred at 1, 13/3 and 9 seconds.
    found = shape((0, 0), (1, 2), (2, 0), (3, 0), (4, 4), (6, 0), (8, 0), (9, 3), (10, 0))
    assert found == pytest.approx(
        {
            "InitialSlope": 2,
            "FinalSlope": -3,
            "PeakRise": 4,
            "PeakFall": -2,
            "Max": 4,
            "Impulsiveness": 4 / 3,
            "PeakRatio": 4 / 3,
            "PeakShare": 0.3,
            "Mean": 1.1,
            "MeanToMax": 1.1 / 4,
            "Peaks": 3,
            "PeaksBefore": 1,
            "Centroid": 5,
            "PeakToCentroid": 1,
            "Symmetry": 3 / 11,
            "Shift": 0.2,
        },
        rel=0.005,
    )


def test_a_ramp_peaks_at_its_end():
    found = shape((0, 1), (10, 3))
    assert (found["Peaks"], found["Shift"], found["FinalSlope"]) == (1, -1, 0)
    assert found["InitialSlope"] == pytest.approx(0.2)
    assert np.isnan(found["PeakRatio"])


def test_a_level_track_has_no_peak():
    found = shape((0, 2), (10, 2))
    assert (found["Peaks"], found["Max"], found["Centroid"]) == (0, 2, 5)
    assert np.isnan(found["Shift"])


def test_each_effector_s_trajectory(puppet, measure):
    motion = puppet(left_shoulder_z=pi, right_hip_z=-pi / 2, head_x=pi / 2)
    values = measure(motion, ["temporal"])
    expected = {
        "Head": hypot(0.7, 0.2) / 0.9,
        "Lhand": hypot(0.2, 1.2) / 0.6,
        "Rhand": 0.2 / 0.6,
        "Lfoot": hypot(0.1, 0.8) / 0.8,
        "Rfoot": 0.9 / 0.8,
    }
    assert {name: values[f"Mean-Trajectory-{name}"] for name in expected} == pytest.approx(expected)


def test_each_effector_s_energy(puppet, measure):
    rates = {"head": 0.9, "left_shoulder": 1, "right_shoulder": 2, "left_hip": 3, "right_hip": 0}
    motion = puppet(len(TIME), **{f"{joint}_x": rate * TIME for joint, rate in rates.items()})
    values = measure(motion, ["temporal"])
    expected = {"Head": 0.02, "Lhand": 0.5, "Rhand": 2, "Lfoot": 4.5, "Rfoot": 0}
    found = {name: values[f"Mean-Energy-{name}"] for name in expected}
    assert found == pytest.approx(expected, rel=0.003)
