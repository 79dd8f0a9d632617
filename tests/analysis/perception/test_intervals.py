import numpy as np
import pandas as pd
from scipy import stats

from analysis.perception.intervals import Clusters, difference, means, rates
from benchmarks.intervals import DESIGNS, coverage


def test_with_one_way_of_clusters_they_are_students():
    values = np.random.default_rng(0).normal(size=(2, 9))
    clusters = Clusters.of(pd.DataFrame({"clip": np.tile(np.arange(9), 2)}))
    found = means(values.ravel(), clusters)
    expected = stats.ttest_1samp(values.mean(axis=0), 0).confidence_interval()
    np.testing.assert_allclose([found.low.item(), found.high.item()], expected)
    paired = difference(values.ravel(), clusters, np.repeat([0, 1], 9))
    np.testing.assert_allclose(paired.p.item(), stats.ttest_rel(*values).pvalue)


def test_unanimity_is_not_certainty():
    clusters = Clusters.of(pd.DataFrame({"clip": range(10)}))
    assert round(rates(np.ones(10), clusters).low.item(), 3) == 0.722  # Wilson's, for 10 of 10
    assert np.isnan(means(np.ones(10), clusters).low.item())


def test_they_cover_the_truth_where_naive_ones_do_not():
    found = coverage(DESIGNS["six_actors"], 80)
    assert found.pop("mean_if_independent") < 0.6
    assert 0.92 <= np.mean(list(found.values())) <= 0.98
    assert min(found.values()) > 0.88
