"""How far a score can be trusted. Actors, not clips, are the independent units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtr, stdtrit

from analysis.learning.scoring import Floats, Folds

SHUFFLES = 1999
_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # the 95 % interval
    high: float


def balanced(sums: Floats, counts: Floats) -> Floats:
    """The mean over classes of sum / count, from arrays that end in (groups, classes)."""
    totals = counts.sum(axis=0)
    means: Floats = (sums.sum(axis=-2)[..., totals > 0] / totals[totals > 0]).mean(axis=-1)
    return means


def pseudo_values(sums: Floats, counts: Floats) -> Floats:
    """The jackknife's: one replicate of `balanced` a group, on the last axis, with that mean."""
    others = counts.sum(axis=0) - counts
    whole = sums.sum(axis=-2, keepdims=True)
    # A class that only the omitted group shows keeps its mean, and so its weight.
    means = np.where(others > 0, (whole - sums) / np.maximum(others, 1), whole / counts.clip(1))
    without = means[..., counts.any(axis=0)].mean(axis=-1)
    spread = (len(counts) - 1) * (without.mean(axis=-1, keepdims=True) - without)
    values: Floats = balanced(sums, counts)[..., None] + spread
    return values


def standard_error(replicates: Floats) -> Floats:
    error: Floats = replicates.std(axis=-1, ddof=1) / np.sqrt(replicates.shape[-1])
    return error


def margin(replicates: Floats) -> Floats:
    """Half the width of Student's 95 % interval."""
    return standard_error(replicates) * float(stdtrit(replicates.shape[-1] - 1, 0.975))


def score(folds: Folds, predicted: NDArray[np.intp]) -> Estimate:
    """Balanced accuracy, with an interval over groups."""
    hits, counts = folds.by_cell(predicted == folds.truth), folds.by_cell()
    recall, clips = _padded(hits, counts, 2)
    error = np.sqrt((recall * (1 - recall) / clips).sum()) / len(clips)
    return _estimate(hits, counts, recall.mean(), error, 0.0)


def gain(folds: Folds, predicted: NDArray[np.intp], baseline: NDArray[np.intp]) -> Estimate:
    """One balanced accuracy less another, with an interval paired over groups."""
    more, centre, error = _paired(folds, predicted, baseline)
    return _estimate(more, folds.by_cell(), centre, error, -1.0)


def gain_p(folds: Folds, predicted: NDArray[np.intp], baseline: NDArray[np.intp]) -> float:
    """Two-sided, and below 0.05 just when the interval of `gain` leaves out zero."""
    more, centre, error = _paired(folds, predicted, baseline)
    values = pseudo_values(more, folds.by_cell())
    t = abs(values.mean()) / max(float(standard_error(values)), 1e-12)
    z = max(centre * np.sign(values.mean()), 0) / error
    return float(2 * max(stdtr(len(values) - 1, -t), ndtr(-z)))


def _paired(
    folds: Folds, predicted: NDArray[np.intp], baseline: NDArray[np.intp]
) -> tuple[Floats, float, float]:
    """Hits gained by cell, and the gain and its error over clips (Bonett and Price 2012)."""
    right, before, counts = predicted == folds.truth, baseline == folds.truth, folds.by_cell()
    gained, lost = folds.by_cell(right & ~before), folds.by_cell(before & ~right)
    (up, clips), (down, _) = _padded(gained, counts, 1), _padded(lost, counts, 1)
    error = np.sqrt(((up + down - (up - down) ** 2) / clips).sum()) / len(clips)
    return gained - lost, float((up - down).mean()), float(error)


def _padded(sums: Floats, counts: Floats, extra: int) -> tuple[Floats, Floats]:
    """Each class's share and its clips, with `extra` clips of either outcome spread over them.

    This keeps a binomial interval true for few clips, and at 0 or 100 % (Price and Bonett 2004).
    """
    shown = counts.any(axis=0)
    clips = counts.sum(axis=0)[shown] + 2 * extra / shown.sum()
    return (sums.sum(axis=0)[shown] + extra / shown.sum()) / clips, clips


def _estimate(sums: Floats, counts: Floats, centre: float, error: float, least: float) -> Estimate:
    """Groups that happen to score alike must not make it surer than its clips allow."""
    value, half = float(balanced(sums, counts)), float(margin(pseudo_values(sums, counts)))
    low, high = min(value - half, centre - _Z * error), max(value + half, centre + _Z * error)
    return Estimate(value, float(max(low, least)), float(min(high, 1.0)))


def simplest_good(replicates: Floats) -> int:
    """The last of (candidates, groups) scores within one paired standard error of the best."""
    behind = replicates[replicates.mean(axis=1).argmax()] - replicates
    return int(np.flatnonzero(behind.mean(axis=1) <= standard_error(behind) + 1e-12)[-1])


def shuffled(folds: Folds, random: np.random.Generator) -> NDArray[np.intp]:
    """The labels, dealt anew among the clips of each group."""
    truth = np.empty_like(folds.truth)
    anew = np.argsort(folds.group + random.random(len(truth)))
    truth[folds.in_groups] = folds.truth[anew]
    return truth


def p_value(observed: float, null: Floats) -> float:
    return float((1 + np.count_nonzero(null >= observed - 1e-12)) / (1 + len(null)))


def shuffle_test(folds: Folds, predicted: NDArray[np.intp], seed: int) -> float:
    """A permutation test of balanced accuracy that trains nothing again.

    With predictions held fixed it misses that each two groups meet twice, each in the other's
    training fold. That doubles the variance at worst, so the shuffled scores are spread as much.
    """
    random, weight = np.random.default_rng(seed), 1 / folds.by_cell().sum(axis=0).clip(1)
    worth = weight[predicted]
    null = np.array([worth[shuffled(folds, random) == predicted].sum() for _ in range(SHUFFLES)])
    widened = null.mean() + np.sqrt(2) * (null - null.mean())
    return p_value(float(worth[folds.truth == predicted].sum()), widened)
