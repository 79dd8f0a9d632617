from dataclasses import replace

import numpy as np
import pytest

from analysis.learning import intervals
from analysis.learning.outliers import kept_clips, select_data
from analysis.learning.selection import Plan, select
from analysis.learning.tree_count import tree_count
from tests.analysis.learning.made_up import two_cues


@pytest.mark.parametrize("reruns", [0, 3])
def test_elimination_keeps_the_two_cues_whichever_actors_it_sees(reruns):
    table, folds = two_cues(actors=4, features=10, noise=0.15)
    shares = []
    found = select(table, folds, Plan(25, 0, reruns), lambda at, of: shares.append(at / of))
    assert sorted(found.elimination.selected[:2]) == [0, 1]
    assert len(found.elimination.selected) <= 4
    assert len(found.elimination.sets[-1]) == 1
    assert found.repeats.selected[:, :2].all()
    assert found.overlap > 0.6
    assert np.mean(found.repeats.with_selected == folds.truth) > 0.9
    assert shares == sorted(shares)


def test_selecting_among_noise_scores_chance_on_strangers():
    table, folds = two_cues(actors=4, clips=24, features=42)
    found = select(table[:, 2:], folds, Plan(15))
    flattered = found.elimination.scores.mean(axis=1).max()
    honest = intervals.score(folds, found.repeats.with_selected)
    assert honest.low < 0.25 < honest.high
    assert flattered > honest.value
    assert found.overlap < 0.3


def test_two_actors_give_a_selection_but_no_score():
    found = select(*two_cues(actors=2), Plan(10))
    assert (found.repeats, found.overlap) == (None, None)


def test_a_portrayal_goes_only_if_forest_and_raters_both_miss_it():
    _, folds = two_cues(actors=2, clips=8)
    predicted = np.where((folds.group == 0) & (folds.truth > 0), 0, folds.truth)
    recognised = np.array([0, 0, 1, np.nan] + [np.nan] * 4 + [0] * 8)
    assert np.flatnonzero(~kept_clips(folds, predicted, recognised)).tolist() == [1, 5]


def test_data_selection_flatters_only_the_circular_score():
    table, folds = two_cues(actors=4)
    muddled = (folds.group == 0) & (folds.truth < 2)
    table[muddled, 1] = 1 - table[muddled, 1]
    found = select_data(table, folds, 1.0 - muddled, 20, 0)
    assert np.array_equal(found.kept, ~muddled)
    assert np.mean(found.with_kept[muddled] == folds.truth[muddled]) < 0.2
    circular = np.mean((found.among_kept == folds.truth)[found.kept])
    assert circular > np.mean(found.with_kept == folds.truth) + 0.05


def test_a_held_out_actor_s_ratings_and_labels_do_not_reach_their_forest():
    table, folds = two_cues(actors=4, noise=0.8)
    first, recognised = folds.group == 0, np.zeros(160)
    other = replace(folds, truth=np.where(first, 3 - folds.truth, folds.truth))
    one = select_data(table, folds, recognised, 10, 0)
    two = select_data(table, other, recognised + first, 10, 0)
    assert np.array_equal(one.with_kept[first], two.with_kept[first])


def test_the_tree_count_lies_where_the_curve_flattens():
    table, folds = two_cues(features=30, noise=0.3)
    found = tree_count(table, folds, 60, 5, 0)
    assert found.counts == list(range(3, 61, 3))
    assert 6 < found.chosen < 60
    assert found.unseen[-1] > found.unseen[0] + 0.1
