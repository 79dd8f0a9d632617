import numpy as np
import pytest

from benchmarks.turns import motion_of
from corpus.motion.reading import read_file
from corpus.motion.segmentation import METHODS
from corpus.motion.synthetic import EMOTIONS, long_walk, repeated_trials


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_a_cycle_runs_from_one_left_heel_strike_to_the_next(emotion):
    take = long_walk(emotion=emotion, straight=(8, 8))
    motion = motion_of(take)
    spans = METHODS["cycles"](motion)
    strikes = np.array(take.left_strikes)
    assert len(spans) >= ((strikes > 0.4) & (strikes < motion.duration - 0.4)).sum() - 1
    for span in spans:
        nearest = np.abs(strikes - span.start).argmin()
        assert (span.start, span.end) == pytest.approx(strikes[nearest : nearest + 2], abs=0.05)


def test_sitting_down_and_rising_has_no_cycles():
    assert METHODS["cycles"](motion_of(repeated_trials("sit down"))) == []


@pytest.mark.parametrize("actor", ["k", "t"])
def test_real_strides_lengthen_from_fast_to_slow(real_data, actor):
    def stride(style):
        (file,) = real_data("gait").rglob(f"{actor}_walk_{style}.bvh")
        return np.mean([span.end - span.start for span in METHODS["cycles"](read_file(file))])

    assert 0.8 < stride("fast") < stride("regular") < stride("slow") < 2.5
