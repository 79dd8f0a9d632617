"""What every entry of METHODS must do."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from analysis.features.sets import SETS
from analysis.learning import intervals, saving
from analysis.learning.methods import METHODS
from analysis.learning.scoring import Folds, probabilities
from corpus.motion.reading import read_file
from corpus.motion.synthetic import write_corpus
from tests.analysis.learning.made_up import EMOTIONS

each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """The features of made-up walks and knocks, by set, and their folds."""
    folder = tmp_path_factory.mktemp("clips")
    write_corpus(folder, takes=3, rate=30, emotions=EMOTIONS.tolist(), actions=("walk", "knock"))
    labels = pd.read_csv(folder / "labels.csv")
    motions = [read_file(folder / name) for name in labels["file"]]
    wanted = {name for method in METHODS.values() for name in method.feature_sets}
    tables = {name: np.array([SETS[name].compute(each) for each in motions]) for name in wanted}
    return tables, Folds.of(list(labels["emotion"]), list(labels["actor"]))


def score(method, tables, folds):
    table = np.hstack([tables[name] for name in method.feature_sets])
    found = probabilities(partial(method.make, 0, 60), table, folds)
    return intervals.score(folds, found.argmax(axis=1))


@each_method
def test_with_labels_shuffled_within_actor_it_scores_chance(method, clips):
    tables, folds = clips
    assert score(method, tables, folds).low > 0.25
    random = np.random.default_rng(0)
    scores = [
        score(method, tables, replace(folds, truth=intervals.shuffled(folds, random)))
        for _ in range(3)
    ]
    assert all(each.low <= 0.25 <= each.high for each in scores)
    assert np.mean([each.value for each in scores]) == pytest.approx(0.25, abs=0.08)


@each_method
def test_it_is_saved_without_pickle_and_answers_as_before(method, clips, tmp_path):
    tables, folds = clips
    table = np.hstack([tables[name] for name in method.feature_sets])
    model = method.make(0, 10).fit(table, folds.truth, folds.group)
    before = saving.Recogniser(model, 1.5, folds.classes)
    saving.save(before, tmp_path / "model")
    after = saving.load(tmp_path / "model")
    assert np.array_equal(after.probabilities(table), before.probabilities(table))
