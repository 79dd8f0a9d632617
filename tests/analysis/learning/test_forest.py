import json
from dataclasses import asdict

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score

from analysis.learning import trees
from analysis.learning.forest import Forest, score_forest
from labs.errors import InputError
from tests.analysis.learning.made_up import EMOTIONS

pytestmark = pytest.mark.filterwarnings("error")


def corpus(actors=4, clips=60, noise=0.2):
    """Clips whose first feature tells the emotion, among four that tell nothing."""
    random = np.random.default_rng(0)
    emotion = np.arange(actors * clips) % 4
    features = random.normal(size=(len(emotion), 5))
    features[:, 0] = emotion + noise * features[:, 0]
    return features, EMOTIONS[emotion].tolist(), [f"A{i // clips}" for i in range(len(emotion))]


def test_a_real_difference_is_found_and_reported_in_plain_values():
    features, labels, actors = corpus()
    steps = []
    score = score_forest(features, labels, actors, trees=20, progress=lambda *at: steps.append(at))
    assert score.accuracy == np.mean(np.array(score.predicted) == labels) > 0.9
    assert (score.folds, score.scheme, score.chance) == (4, "leave-one-group-out", 0.25)
    assert list(score.group_accuracy) == ["A0", "A1", "A2", "A3"]
    assert json.loads(json.dumps(asdict(score), allow_nan=False)) == asdict(score)
    assert steps == [(done, 5) for done in range(6)]


def test_balanced_accuracy_equals_scikit_learn_s():
    features, labels, actors = corpus(noise=1)
    labels = ["joy" if label == "pride" else label for label in labels]
    score = score_forest(features, labels, actors, trees=40, seed=3)
    assert score.balanced_accuracy == pytest.approx(
        balanced_accuracy_score(labels, score.predicted)
    )
    assert score.majority == 0.5


@pytest.mark.parametrize("missing", [0, 0.2])
def test_it_is_as_accurate_as_scikit_learn_s(missing):
    table, labels = make_classification(3000, 30, n_informative=10, n_classes=4, random_state=0)
    table[np.random.default_rng(0).random(table.shape) < missing] = np.nan
    ours, theirs = Forest(200), RandomForestClassifier(200, random_state=0, oob_score=True)
    scores = [
        np.mean(each.fit(table[:800], labels[:800]).predict(table[800:]) == labels[800:])
        for each in (ours, theirs)
    ]
    assert scores[0] == pytest.approx(scores[1], abs=0.025)
    seen = np.mean(ours.out_of_bag(table[:800]) == labels[:800])
    assert seen == pytest.approx(theirs.oob_score_, abs=0.04)


@pytest.mark.parametrize("seed", range(8))
def test_a_split_is_the_purest_there_is(seed):
    random = np.random.default_rng(seed)
    bins = random.choice(np.uint8([0, 1, 63, 64, 130, 191, 254, 255]), (3, 40))
    truth, bag = random.integers(3, size=40), random.integers(3, size=40)

    def purity(left):
        sides = [np.bincount(truth[side], bag[side], 3) for side in (left, ~left)]
        return sum((side**2).sum() / side.sum() for side in sides if side.any())

    best = max(purity(c + np.uint8(s) <= t) for c in bins for s in (0, 1) for t in range(255))
    feature, threshold, shift, _ = trees.grow(trees.laid_out(bins.T), truth, bag, 3, 3, 1)[0]
    assert purity(bins[feature] + np.uint8(shift) <= threshold) == pytest.approx(best)


def test_being_unknown_can_itself_tell_the_class():
    values = np.r_[np.arange(40.0), np.full(20, np.nan)][:, None]
    forest = Forest(10).fit(values, np.repeat(["low", "high", "unknown"], 20))
    assert forest.predict([[-9], [99], [np.nan]]).tolist() == ["low", "high", "unknown"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_value_first_missed_in_use_follows_most_clips(sign):
    forest = Forest(10).fit(sign * np.arange(60.0)[:, None], ["many"] * 50 + ["few"] * 10)
    assert forest.predict([[np.nan], [sign * 59]]).tolist() == ["many", "few"]


def test_balanced_trees_draw_each_class_alike():
    labels = np.arange(400) < 40
    forest = Forest(50, balanced=True).fit(np.arange(400.0)[:, None], labels)
    assert sum(forest.bags())[labels].sum() / (50 * 400) == pytest.approx(0.5, abs=0.02)


def test_a_seed_repeats_exactly():
    data = corpus(noise=2)
    first = score_forest(*data, trees=5, seed=1)
    assert first == score_forest(*data, trees=5, seed=1)
    assert first.predicted != score_forest(*data, trees=5, seed=2).predicted


def test_labels_shuffled_within_actor_score_chance():
    features, labels, actors = corpus(clips=200)
    shuffled = np.random.default_rng(1).permuted(np.reshape(labels, (4, -1)), axis=1)
    score = score_forest(features, shuffled.ravel().tolist(), actors, trees=20)
    assert score.balanced_accuracy == pytest.approx(0.25, abs=3 * (0.25 * 0.75 / 800) ** 0.5)


def test_knowing_the_actor_helps_out_of_bag_but_not_on_strangers():
    random = np.random.default_rng(2)
    actor = np.repeat(np.arange(12), 30)
    labels = EMOTIONS[actor % 4].tolist()
    features = np.column_stack([np.eye(12)[actor], random.normal(size=len(actor))])
    score = score_forest(features, labels, actor.astype(str).tolist(), trees=20)
    assert score.out_of_bag > 0.95
    assert score.balanced_accuracy <= score.chance


def test_unknown_values_are_tolerated():
    features, labels, actors = corpus()
    features[::7, 0] = features[:, 1] = features[:60, 2] = np.nan
    features[3, 3] = np.inf
    assert score_forest(features, labels, actors, trees=20).accuracy > 0.8


def test_many_actors_share_twenty_folds():
    features, labels, actors = corpus(actors=25, clips=4)
    score = score_forest(features, labels, actors, trees=5)
    assert (score.folds, score.groups, score.scheme) == (20, 25, "grouped-folds")
    assert score.accuracy > 0.6


def test_a_class_that_one_actor_shows_is_named_and_counts_as_missed():
    features, labels, actors = corpus()
    labels[:10] = ["awe"] * 10
    features[:10] = 9
    score = score_forest(features, labels, actors, trees=10)
    assert score.single_group_classes == ["awe"]
    assert "awe" not in score.predicted[:60]
    assert score.balanced_accuracy <= 0.8


@pytest.mark.parametrize(
    ("features", "labels", "actors", "message"),
    [
        (np.eye(4), "abab", "xxxx", "at least two actors"),
        (np.eye(0), "", "", "at least two actors"),
        (np.eye(4), "aaaa", "xxyy", "two different labels"),
        (np.eye(4), "aabb", "xxyy", "No two actors share a label"),
        (np.eye(4), "abab", "xxy", "4 labels"),
        (np.eye(3), "abab", "xxyy", "each of 4 clips"),
        (np.full((4, 2), np.nan), "abab", "xxyy", "No feature could be measured"),
    ],
)
def test_too_little_data_is_refused(features, labels, actors, message):
    with pytest.raises(InputError, match=message):
        score_forest(features, list(labels), list(actors))
