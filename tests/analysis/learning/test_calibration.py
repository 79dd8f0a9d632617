from fractions import Fraction

import numpy as np
import pytest

from analysis.learning import calibration, saving
from analysis.learning.forest import Forest
from analysis.learning.scoring import probabilities
from labs.errors import InputError
from tests.analysis.learning.made_up import two_cues


def test_a_timid_forest_is_made_as_sure_as_it_deserves():
    table, folds = two_cues(actors=4, clips=100, features=40, noise=0.3)
    raw = probabilities(lambda: Forest(50), table, folds)
    scaled = calibration.calibrated_in_folds(lambda: Forest(50), table, folds, raw)
    before, after = (calibration.calibration_error(each, folds.truth) for each in (raw, scaled))
    assert after < 0.06 < 0.25 < before
    assert np.array_equal(scaled.argmax(axis=1), raw.argmax(axis=1))
    assert scaled.sum(axis=1) == pytest.approx(1)


def test_a_model_that_knows_nothing_says_so():
    random = np.random.default_rng(0)
    raw = random.dirichlet([0.3] * 4, 500)
    power = calibration.best_power(raw, random.integers(4, size=500))
    assert calibration.sharpened(raw, power).max() < 0.35


def test_a_few_right_answers_give_no_certainty():
    raw = np.eye(2)[[0, 1, 0, 1]]
    power = calibration.best_power(raw, np.array([0, 1, 0, 1]))
    assert calibration.sharpened(raw, power).max() == pytest.approx(0.9, abs=0.001)


def test_a_file_with_a_foreign_object_is_not_loaded(tmp_path):
    saving.save(saving.Recogniser(Fraction(1, 2), 1, []), tmp_path / "model")
    with pytest.raises(InputError, match="Fraction"):
        saving.load(tmp_path / "model")
