import json
from dataclasses import asdict

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score

from analysis.learning.forest import score_forest
from labs.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

EMOTIONS = np.array(["anger", "joy", "pride", "sadness"])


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


def test_scores_equal_scikit_learn_s():
    features, labels, actors = corpus(noise=1)
    labels = ["joy" if label == "pride" else label for label in labels]
    score = score_forest(features, labels, actors, trees=40, seed=3)
    forest = RandomForestClassifier(40, oob_score=True, random_state=3).fit(features, labels)
    assert score.out_of_bag == pytest.approx(forest.oob_score_)
    assert score.balanced_accuracy == pytest.approx(
        balanced_accuracy_score(labels, score.predicted)
    )
    assert score.majority == 0.5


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
