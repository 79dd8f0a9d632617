import numpy as np
import pytest

from analysis.learning import importance, trees
from analysis.learning.forest import Forest
from analysis.learning.scoring import Folds
from tests.analysis.learning.made_up import EMOTIONS, two_cues


def test_it_equals_sending_every_row_down_again_for_every_feature():
    table, folds = two_cues(noise=1)
    random = np.random.default_rng(0)
    table[random.random(table.shape) < 0.1] = np.nan
    training = (folds.group > 0) & (folds.truth != 1)  # the forest lacks a class
    forest = Forest(6).fit(table[training], folds.truth[training])
    swaps = [(random.permutation(240)[:150], random.integers(240, size=150)) for _ in forest]

    def hits(tree, values, rows):
        votes = np.zeros((240, 3), np.int64)
        trees.vote(tree, forest.bins(values), rows, votes)
        return folds.by_cell(votes.any(1) & (forest.classes_[votes.argmax(1)] == folds.truth))

    expected = np.zeros((8, 6, 4))
    for tree, (rows, donors) in zip(forest, swaps, strict=True):
        for feature in range(8):
            changed = table.copy()
            changed[rows, feature] = table[donors, feature]
            expected[feature] += hits(tree, table, rows) - hits(tree, changed, rows)
    lost, judged = importance.losses(forest, table, folds, swaps)
    assert np.array_equal(lost, expected)
    assert lost.any()
    assert judged.sum() == 6 * 150


def test_each_emotion_has_its_own_cue():
    table, folds = two_cues()
    table[:, 0], table[:, 1] = folds.truth == 0, folds.truth == 3
    found = importance.on_unseen(table, folds, 40, 0)
    assert found.by_class[:, [0, 3]].argmax(axis=0).tolist() == [0, 1]
    assert found.by_group.mean(axis=1) == pytest.approx(found.overall)


def test_a_feature_that_only_tells_the_actor_counts_out_of_bag_but_not_on_strangers():
    random, actor = np.random.default_rng(0), np.repeat(np.arange(20), 20)
    favourite = random.permutation(20) % 4
    emotion = np.where(random.random(400) < 0.8, favourite[actor], np.arange(400) % 4)
    table = np.column_stack(
        [actor, emotion + 1.5 * random.normal(size=400), random.normal(size=400)]
    )
    folds = Folds.of(EMOTIONS[emotion], actor.astype(str))
    seen = importance.out_of_bag(Forest(50).fit(table, folds.truth), table, folds).overall
    unseen = importance.on_unseen(table, folds, 50, 0).overall
    assert (seen.argmax(), unseen.argmax()) == (0, 1)
    assert unseen[0] < 0.03 < 0.1 < seen[0]
