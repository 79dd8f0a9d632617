"""Which means Tukey and Kramer's test cannot tell apart, at the 5 % level."""

from functools import cache

import numpy as np
from scipy.stats import studentized_range

from analysis.learning.scoring import Floats, Mask


@cache
def _critical(means: int, freedom: int) -> float:
    return float(studentized_range.ppf(0.95, means, freedom))


def least_difference(replicates: Floats, paired: bool = False) -> float:
    """For (candidates, replicates). `paired` columns, such as actors, are blocks."""
    candidates, count = replicates.shape
    if candidates < 2:
        return 0.0
    residuals = replicates - replicates.mean(axis=1, keepdims=True)
    if paired:
        residuals -= residuals.mean(axis=0)
    freedom = (candidates - paired) * (count - 1)
    return _critical(candidates, freedom) * float(np.sqrt((residuals**2).sum() / freedom / count))


def like_the_highest(replicates: Floats, paired: bool = False) -> Mask:
    means = replicates.mean(axis=1)
    alike: Mask = means.max() - means <= least_difference(replicates, paired) + 1e-12
    return alike
