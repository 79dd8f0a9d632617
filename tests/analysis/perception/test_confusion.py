import numpy as np
import pandas as pd

from analysis.perception.confusion import class_scores, confusion
from analysis.perception.labels import NONE, TIE, most_perceived, perceived_shares
from analysis.perception.profiles import mean_profiles


def test_perceived_means_above_undecided_and_ties_stay_ties():
    scores = pd.DataFrame(
        [[4, 3], [5, 4], [np.nan, np.nan], [4, 1], [1, 5], [3, 3]], columns=["joy", "fear"]
    )
    shares = perceived_shares(scores, pd.Series([1, 1, 1, 2, 2, 3]))
    assert shares.loc[1].tolist() == [2 / 3, 1 / 3]
    assert most_perceived(shares).tolist() == ["joy", TIE, NONE]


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


def test_a_much_rated_clip_does_not_outweigh_the_others():
    cues = pd.DataFrame({"speed": [5, 5, 5, 1]})
    means = mean_profiles(cues, pd.Series([1, 1, 1, 2]), pd.Series(["joy"] * 4))
    assert means.to_dict() == {"speed": {"joy": 3}}
