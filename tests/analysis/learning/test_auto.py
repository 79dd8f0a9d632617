"""Made-up tables prove the mechanics; benchmarks/recognition.py measures the accuracy."""

import numpy as np
import pytest
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from analysis.learning import saving
from analysis.learning.auto import discriminant, make_auto, scaling
from analysis.learning.intervals import score, shuffled
from analysis.learning.scoring import Folds, balanced_accuracy, probabilities
from labs.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in a worker. On a busy machine, threads spend their time waiting for each other."""
    with threadpool_limits(1):
        yield


def actors(count=6, counts=(12, 12, 12), effect=1.5, seed=0):
    """Four of thirty features show the class, and every actor has habits."""
    random = np.random.default_rng(seed)
    labels = np.tile(np.repeat(np.arange(len(counts)), counts), count)
    groups = np.repeat(np.arange(count), sum(counts))
    table = random.normal(size=(len(labels), 30)) + random.normal(size=(count, 30))[groups] / 2
    table[:, :4] += effect * np.eye(4)[labels]
    return table, labels, groups


def unseen(table, labels, groups):
    folds = Folds.of(labels.astype(str), groups.astype(str))
    return probabilities(make_auto, table, folds)


def test_it_is_calibrated_on_strangers():
    table, labels, groups = actors(10)
    found = unseen(table, labels, groups)
    right = (found.argmax(axis=1) == labels).mean()
    assert right > 0.6
    assert found.max(axis=1).mean() == pytest.approx(right, abs=0.06)


def test_working_in_shares_changes_nothing(monkeypatch):
    table, labels, groups = actors()
    whole = make_auto().fit(table, labels, groups).predict_proba(table)
    monkeypatch.setattr(discriminant, "AT_ONCE", 70)
    monkeypatch.setattr(scaling, "AT_ONCE", 2000)
    found = make_auto().fit(table, labels, groups).predict_proba(table)
    np.testing.assert_allclose(found, whole, atol=1e-8)


def test_shuffled_labels_score_chance():
    table, labels, groups = actors()
    folds = Folds.of(labels.astype(str), groups.astype(str))
    labels = shuffled(folds, np.random.default_rng(0))
    found = unseen(table, labels, groups)
    estimate = score(Folds.of(labels.astype(str), groups.astype(str)), found.argmax(axis=1))
    assert estimate.low < 1 / 3 < estimate.high
    assert found.max(axis=1).mean() < 0.42


def test_a_rare_class_is_not_passed_over():
    table, labels, groups = actors(10, counts=(40, 3), effect=1.8)
    predicted = unseen(table, labels, groups).argmax(axis=1)
    assert (predicted[labels == 1] == 1).mean() > 0.65


def test_knowing_the_actors_undoes_their_choice_of_classes():
    """Each actor favours a class, so that their habits look like signs of it."""
    table, labels, groups = actors(16, counts=(20, 20), effect=2)
    table[:, 4:] += 2 * np.random.default_rng(1).normal(size=(16, 26))[groups]
    train = (groups < 4) & ((labels == groups % 2) | (np.arange(len(labels)) % 10 == 0))
    test = groups >= 4
    scores = [
        balanced_accuracy(
            labels[test], make_auto().fit(table[train], labels[train], given).predict(table[test])
        )
        for given in (groups[train], None)
    ]
    assert scores[0] > scores[1] + 0.05


def test_cues_that_only_matter_together():
    random = np.random.default_rng(0)
    table = random.choice([-1.0, 1.0], (600, 2)) + random.normal(size=(600, 2)) / 4
    labels = (table.prod(axis=1) > 0).astype(int)
    assert (unseen(table, labels, np.arange(600) % 3).argmax(axis=1) == labels).mean() > 0.9


def test_each_clip_is_judged_alone_and_a_fit_repeats():
    table, labels, groups = actors(12)
    model = make_auto(3).fit(table, labels, groups)
    found = model.predict_proba(table)
    assert model.predict_proba(table[5:6]) == pytest.approx(found[5:6])
    assert np.array_equal(clone(model).fit(table, labels, groups).predict_proba(table), found)


def test_unknown_constant_and_wild_values():
    table, labels, groups = actors(effect=4)
    table[:, 4], table[:, 5], table[::7, 6], table[3, 7] = np.nan, 1, np.nan, np.inf
    table[:, 8] = np.arange(len(table)) == 0
    model = make_auto().fit(table, np.array(["calm", "glad", "sad"])[labels], groups)
    clips = table[[0, 12, 24]]
    clips[:, 9], clips[:, 10] = 1e12, np.nan
    assert model.predict(clips).tolist() == ["calm", "glad", "sad"]
    assert model.predict_proba(np.full((1, 30), np.nan)).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "groups", [None, "aaaaaa", "aabbcc", "abcdef", "ababab", "aaaaab"], ids=str
)
def test_the_smallest_training_sets(groups):
    table = np.repeat(np.eye(3), 2, axis=0) + np.arange(6)[:, None] / 100
    labels = [0, 0, 1, 1, 2, 2]
    model = make_auto().fit(table, labels, groups and list(groups))
    assert model.predict(table).tolist() == labels
    assert make_auto().fit(table[::2], [0, 1, 2]).predict(table).tolist() == labels


def test_a_table_with_nothing_in_it_is_refused():
    with pytest.raises(InputError, match="No feature was measured"):
        make_auto().fit(np.full((4, 3), np.nan), [0, 0, 1, 1])


def test_a_model_is_saved_without_pickle(tmp_path):
    table, labels, groups = actors(3)
    model = make_auto().fit(table, labels, groups)
    saving.save(saving.Recogniser(model, 1.0, ["a", "b", "c"]), tmp_path / "model")
    loaded = saving.load(tmp_path / "model").model
    assert np.array_equal(loaded.predict_proba(table), model.predict_proba(table))
