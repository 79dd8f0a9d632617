import numpy as np
import pandas as pd
import pytest

from analysis.perception import labels
from analysis.perception.confusion import (
    class_scores,
    confusion,
    named_confusions,
    unbiased_hit_rates,
    unbiased_influences,
)
from analysis.perception.labels import NONE, TIE
from analysis.perception.ratings import Question, Ratings


def test_perceived_means_above_undecided_and_ties_stay_ties():
    frame = pd.DataFrame(
        [[4, 3], [5, 4], [np.nan, np.nan], [4, 1], [1, 5], [3, 3]], columns=["joy", "fear"]
    )
    question = Question("Emotions", "agreement", {"joy": "joy", "fear": "fear"})
    ratings = Ratings(frame.assign(clip=[1, 1, 1, 2, 2, 3]), question)
    assert labels.soft_labels(ratings, question).loc[1].tolist() == [2 / 3, 1 / 3]
    found = labels.consensus(ratings, question)
    assert found["perceived"].tolist() == ["joy", TIE, NONE]
    assert found["confidence"][1] == pytest.approx(0.712, abs=0.002)  # Beta(2.5, 1.5) above a half
    votes = labels.votes(labels.perceived(ratings, question))
    assert votes[:3].to_numpy().tolist() == [[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1]]


def test_adaptive_shares_use_the_first_ratings_and_the_label_all():
    question = Question("Emotion", "single", {"a": "given", "b": "given"})
    ratings = Ratings(pd.DataFrame({"clip": 1, "given": list("aabbbbb")}), question, first=3)
    found = labels.consensus(ratings, question).loc[1]
    assert (found["perceived"], found["agreement"], found["ratings"]) == ("b", 1 / 3, 7)


def test_recall_and_precision():
    counts = confusion("aaabbc", ["a", "a", "b", "b", TIE, "a"], ["b", "a", TIE])
    assert counts.to_dict("split") == {
        "index": ["b", "a", "c"],
        "columns": ["b", "a", TIE],
        "data": [[1, 0, 1], [1, 2, 0], [0, 1, 0]],
    }
    scores = class_scores(counts)
    np.testing.assert_allclose(scores["recall"], [1 / 2, 2 / 3, 0])
    np.testing.assert_allclose(scores["precision"], [1 / 2, 2 / 3, np.nan])


def test_table_8_2_of_the_thesis():
    names = ["anxiety", "pride", "joy", "sadness", "panic", "shame", "anger", "neutral"]
    rows = [
        [28, 1, 5, 13, 0, 2, 4, 22],
        [2, 16, 12, 2, 0, 0, 1, 46],
        [7, 7, 30, 6, 2, 1, 4, 21],
        [2, 0, 0, 72, 0, 0, 0, 8],
        [43, 1, 1, 6, 7, 1, 2, 9],
        [7, 0, 0, 48, 0, 8, 0, 11],
        [7, 4, 5, 3, 0, 0, 40, 10],
        [0, 1, 2, 12, 0, 0, 1, 57],
    ]
    counts = pd.DataFrame(rows, names, names)
    scores = class_scores(counts)
    assert scores["hits"].sum() / scores["clips"].sum() == 0.43
    assert (100 * scores["recall"]).round().tolist() == [37, 20, 38, 88, 10, 11, 58, 78]
    assert (100 * scores["precision"]).round().tolist() == [29, 53, 55, 44, 78, 67, 77, 31]
    np.testing.assert_allclose(
        unbiased_hit_rates(counts)["unbiased"], scores["recall"] * scores["precision"]
    )
    found = named_confusions(counts, names)[["intended", "given", "kind"]].to_numpy().tolist()
    pairs = [["shame", "sadness"], ["panic", "anxiety"], ["pride", "neutral"]]
    assert found[:3] == [[*pair, "strong, one-way"] for pair in pairs]


def test_a_rating_s_influence_is_what_leaving_it_out_does():
    random = np.random.default_rng(0)
    intended = pd.Series(random.choice(["fear", "joy"], 2000))
    votes = pd.DataFrame(random.dirichlet([1, 2, 1], 2000), columns=["fear", "joy", NONE])

    def rate(rows):
        return unbiased_hit_rates(votes[rows].groupby(intended[rows]).sum())["unbiased"]

    pulls, whole = unbiased_influences(votes[["fear", "joy"]], intended), rate(slice(None))
    np.testing.assert_allclose(pulls.mean(), whole)
    np.testing.assert_allclose(pulls.iloc[0], 2000 * whole - 1999 * rate(slice(1, None)), atol=2e-3)
