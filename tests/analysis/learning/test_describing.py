import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from analysis.learning.describing import components, profiles, variance_between
from analysis.learning.scoring import Folds
from labs.errors import InputError
from tests.analysis.learning.made_up import two_cues

pytestmark = pytest.mark.filterwarnings("error")


def test_components_equal_scikit_learn_s_and_pass_over_empty_features():
    table, _ = two_cues()
    table[:, 2] += 3 * table[:, 0]
    found = components(np.column_stack([table, np.full((240, 2), [np.nan, 0.1])]), 3)
    theirs = PCA(3).fit(scale(table))
    assert found.explained == pytest.approx(theirs.explained_variance_ratio_)
    assert found.scores == pytest.approx(theirs.transform(scale(table)) * (239 / 240) ** 0.5)
    assert found.loadings[0, 0] == pytest.approx(np.corrcoef(table[:, 0], found.scores[:, 0])[0, 1])


def test_identical_clips_have_no_components():
    with pytest.raises(InputError, match="differ too little"):
        components(np.ones((5, 3)), 2)


def test_variance_between_kinds():
    values = np.array([[0, 0], [0, 2], [1, 0], [1, 2.0]])
    assert variance_between(values, np.array([0, 0, 1, 1])) == pytest.approx([1, 0])


def test_a_profile_removes_each_actor_s_habit_and_has_an_interval_over_actors():
    table, folds = two_cues()
    table[:, 0] += 5 * folds.group
    table[:, 7] = np.nan
    found = profiles(table, folds)
    cells = table[:, 0].reshape(6, 10, 4).mean(axis=1) / table[:, 0].std(ddof=1)
    anger = cells[:, 0] - cells.mean(axis=1)
    interval = found.shift[0, 0] + np.array([-1, 1]) * found.margin[0, 0]
    assert interval == pytest.approx(np.array(stats.ttest_1samp(anger, 0).confidence_interval()))
    assert found.mean[:, 1] == pytest.approx([0, 1, 0, 1], abs=0.1)
    assert found.p[0, 0] == pytest.approx(stats.ttest_1samp(anger, 0).pvalue)
    assert sorted(found.telling[:2]) == [0, 1]
    assert found.marked[:, :2].all()
    assert found.marked[:, 2:].sum() <= 1


def test_actors_who_each_show_one_emotion_are_compared_with_one_another():
    folds = Folds.of(list("aabbaabb"), list("wwxxyyzz"))
    found = profiles(np.array([[0, 0, 5, 5, 1, 1, 6, 6.0]]).T, folds)
    assert not found.centred
    assert found.shift[0, 0] == pytest.approx(-found.shift[1, 0])
    assert found.shift[1, 0] > 0.9
