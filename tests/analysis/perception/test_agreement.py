import krippendorff
import numpy as np
import pandas as pd
import pingouin
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.perception import agreement, panels
from benchmarks.known_effects import CUES, Crowd

SMALL = Crowd(actors=4, emotions=4, takes=2, panel=6, load=32)


@pytest.fixture(scope="module")
def frame():
    return SMALL.emilya().frame


def wide(frame):
    return frame.pivot(index="rater", columns="clip", values="power").to_numpy()


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_equals_the_krippendorff_package(frame, level):
    some = frame.sample(frac=0.5, random_state=0)
    expected = krippendorff.alpha(wide(some), level_of_measurement=level)
    assert agreement.krippendorff(some["power"], some["clip"], level).value == pytest.approx(
        expected
    )


def test_cronbach_icc_and_kappa_equal_their_oracles(frame):
    expected = [pingouin.cronbach_alpha(rows[CUES].T)[0] for _, rows in frame.groupby("clip")]
    np.testing.assert_allclose(agreement.cronbach_by_clip(frame[CUES], frame["clip"]), expected)
    found = agreement.icc(frame["power"], frame["clip"], frame["rater"])["value"]
    np.testing.assert_allclose(
        found, pingouin.intraclass_corr(frame, "clip", "rater", "power")["ICC"]
    )
    kappa = fleiss_kappa(aggregate_raters(wide(frame).T)[0])
    assert agreement.fleiss(frame["power"], frame["clip"]).value == pytest.approx(kappa)


def test_an_incomplete_design_recovers_the_true_reliability():
    crowd, random = Crowd(actors=200, takes=1, panel=6), np.random.default_rng(0)
    frame = crowd.layout(random)
    score = crowd.effects[frame["intended"]] + crowd.noise(frame, random)
    found = agreement.icc(score, frame["clip"], frame["rater"])["value"]
    assert found["2,1"] == pytest.approx(crowd.reliability, abs=0.03)
    assert panels.split_half(pd.DataFrame(score), frame)[0] == pytest.approx(found["1,k"], abs=0.02)


def test_the_published_examples(real_data):
    def long(name):
        table = pd.read_csv(real_data("ratings") / name)
        return table.melt(table.columns[0]).set_axis(["clip", "rater", "value"], axis=1)

    table = long("shrout-fleiss-1979.csv")
    found = list(agreement.icc(table["value"], table["clip"], table["rater"])["value"])
    assert found == pytest.approx([0.1657, 0.2898, 0.7148, 0.4428, 0.6201, 0.9093], abs=5e-5)
    table = long("fleiss-1971.csv")
    assert agreement.fleiss(table["value"], table["clip"]).value.round(4) == 0.4302
    table = long("krippendorff-4x12.csv")
    for level, alpha in {"nominal": 0.7434, "ordinal": 0.8154, "interval": 0.8491}.items():
        assert agreement.krippendorff(table["value"], table["clip"], level).value.round(4) == alpha
