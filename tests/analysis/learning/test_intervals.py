import numpy as np
import pytest
from scipy import stats

from analysis.learning import intervals, tukey
from analysis.learning.scoring import Folds, held_out
from tests.analysis.learning.made_up import two_cues


def test_with_even_cells_the_interval_is_student_s_over_actors():
    _, folds = two_cues(clips=200)
    random = np.random.default_rng(0)
    right, also = random.random((2, 1200)) < 0.2 + np.outer([0.1, 0.02], folds.group)
    predicted, other = (np.where(each, folds.truth, -1) for each in (right, also))
    means = right.reshape(6, -1).mean(axis=1)
    score, gain = intervals.score(folds, predicted), intervals.gain(folds, predicted, other)
    assert (score.low, score.high) == pytest.approx(
        tuple(stats.ttest_1samp(means, 0).confidence_interval())
    )
    paired = stats.ttest_rel(means, also.reshape(6, -1).mean(axis=1)).confidence_interval()
    assert (gain.low, gain.high) == pytest.approx(tuple(paired))


def test_a_perfect_score_on_few_clips_is_not_certain():
    _, folds = two_cues(actors=2, clips=4)
    assert intervals.score(folds, folds.truth).low < 0.7  # Wilson's, for 8 of 8, is 0.68


def test_four_right_guesses_of_two_emotions_are_not_clearly_above_chance():
    folds = Folds.of(list("abab"), list("xxyy"))
    assert intervals.score(folds, folds.truth).low < 0.5


def test_actors_who_happen_to_gain_alike_do_not_make_a_gain_certain():
    _, folds = two_cues(actors=2, clips=12)
    worse = np.where(np.arange(24) % 12 == 0, -1, folds.truth)
    for other in (worse, folds.truth):
        gain = intervals.gain(folds, folds.truth, other)
        assert gain.low < 0 <= gain.value < gain.high
        assert intervals.gain_p(folds, folds.truth, other) > 0.2


def test_a_gain_s_p_value_agrees_with_its_interval():
    _, folds = two_cues(actors=4, clips=12)
    random, clear = np.random.default_rng(0), []
    for _ in range(200):
        pair = [np.where(random.random(48) < share, folds.truth, -1) for share in (0.7, 0.4)]
        gain = intervals.gain(folds, *pair)
        clear.append(not gain.low <= 0 <= gain.high)
        assert (intervals.gain_p(folds, *pair) < 0.05) == clear[-1]
    assert 0 < sum(clear) < 200


def test_shuffling_keeps_each_actor_s_labels():
    random = np.random.default_rng(0)
    folds = Folds.of(random.choice(list("abc"), 90), random.choice(list("wxyz"), 90))
    truth = intervals.shuffled(folds, random)
    assert np.mean(truth != folds.truth) > 0.4
    assert sorted(zip(folds.group, truth, strict=True)) == sorted(
        zip(folds.group, folds.truth, strict=True)
    )


def nearest_mean(table, folds):
    def predict(fold, test):
        means = np.array([table[~test & (folds.truth == each)].mean(0) for each in range(4)])
        return ((table[test, None] - means) ** 2).sum(axis=2).argmin(axis=1)

    return held_out(folds, predict)


def test_the_quick_permutation_test_finds_an_effect_and_seldom_invents_one(monkeypatch):
    monkeypatch.setattr(intervals, "SHUFFLES", 99)
    table, folds = two_cues(clips=16)
    assert intervals.shuffle_test(folds, nearest_mean(table, folds), 0) == 0.01
    noise = np.random.default_rng(0).normal(size=(300, *table.shape))
    found = [intervals.shuffle_test(folds, nearest_mean(each, folds), 0) for each in noise]
    assert 0 < np.mean(np.array(found) <= 0.05) <= 0.05


def test_tukey_kramer_equals_scipy_s():
    replicates = np.random.default_rng(0).normal(np.arange(5)[:, None] / 2, size=(5, 12))
    theirs = stats.tukey_hsd(*replicates)
    width = theirs.confidence_interval().high[0, 1] - theirs.statistic[0, 1]
    assert tukey.least_difference(replicates) == pytest.approx(width)
    alike = tukey.like_the_highest(replicates)
    assert alike.tolist() == (theirs.pvalue[replicates.mean(1).argmax()] > 0.05).tolist()
    assert 0 < alike.sum() < 5


def test_two_paired_means_are_told_apart_as_by_a_paired_t_test():
    pair = np.random.default_rng(0).normal(size=(2, 7)) + 10 * np.arange(7)
    low, high = stats.ttest_rel(*pair).confidence_interval()
    assert tukey.least_difference(pair, paired=True) == pytest.approx((high - low) / 2)
