"""Probabilities that mean what they say about an actor whom the model never saw."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from analysis.learning.scoring import Floats, Folds, Model, Progress, Steps, probabilities
from analysis.learning.trees import Indices

INNER_FOLDS = 3
FLOOR = 0.01  # keeps a class that got no vote from being impossible


def sharpened(raw: Floats, power: float) -> Floats:
    """Temperature scaling, which never changes the leading class."""
    scaled: Floats = softmax(power * np.log(raw + FLOOR), axis=1)
    return scaled


def best_power(raw: Floats, truth: Indices) -> float:
    """By log loss, with targets softened as Platt's are, so that few clips give no certainty."""
    target = np.full(raw.shape, 1 / raw.shape[1] / (len(truth) + 1))
    target[np.arange(len(truth)), truth] += len(truth) / (len(truth) + 1)

    def loss(power: float) -> float:
        return float(-(target * log_softmax(power * np.log(raw + FLOOR), axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0.01, 20), method="bounded").x)


def calibrated_in_folds(
    make: Callable[[], Model],
    table: Floats,
    folds: Folds,
    raw: Floats,
    progress: Progress | None = None,
) -> Floats:
    """Held-out probabilities `raw`, each fold's scaled by what its training groups alone suggest.

    It needs three groups or more.
    """
    scaled, steps = np.empty_like(raw), Steps(folds.count, progress)
    for test in folds.tests():
        inner = folds.within(~test, INNER_FOLDS)
        power = best_power(probabilities(make, table[~test], inner, steps.part()), inner.truth)
        scaled[test] = sharpened(raw[test], power)
    return scaled


def reliability(found: Floats, truth: Indices, bins: int = 8) -> tuple[Floats, Floats, Indices]:
    """The leading probability's mean, the hit rate and the count, in bins of equal counts."""
    confidence, right = found.max(axis=1), found.argmax(axis=1) == truth
    parts = np.array_split(np.argsort(confidence, kind="stable"), min(bins, len(truth)))
    said, met = (np.array([each[part].mean() for part in parts]) for each in (confidence, right))
    return said, met, np.array([len(part) for part in parts])


def calibration_error(found: Floats, truth: Indices) -> float:
    said, met, counts = reliability(found, truth)
    return float(np.average(np.abs(said - met), weights=counts))
