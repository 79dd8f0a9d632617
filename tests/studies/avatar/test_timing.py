import numpy as np
import pytest

from studies.avatar.timing import resample, smooth


def sway(hertz):
    return lambda time: (np.sin(2 * np.pi * hertz * time), 0, 0)


@pytest.mark.parametrize("rate", [24, 29.97, 50, 100, 120, 1000])
def test_any_rate_gives_the_same_movement_at_the_same_times(pose, rate):
    result = resample(pose(3, rate, sway(1.5)), 30)
    wanted = pose(3, 30, sway(1.5))
    assert result.frames == 90
    assert np.abs(result.positions - wanted.positions)[2:-3].max() < 0.025


def test_a_tremor_too_fast_to_show_does_not_turn_into_a_slow_sway(pose):
    assert np.abs(resample(pose(3, 120, sway(29)), 30).positions[3:-3, 0, 0]).max() < 0.03


def test_smoothing_keeps_a_steady_movement_to_both_ends():
    line = np.linspace(2, 9, 40)
    assert smooth(line, 18) == pytest.approx(line)
    assert smooth(line[:1], 18) == pytest.approx([2])
