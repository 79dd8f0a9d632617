"""Discriminant projection and Gaussian discriminants, for exploring windows (Bernhardt 3.5)."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.special import softmax

from analysis.learning.auto.scaling import Scaling
from analysis.learning.scoring import Floats

_RIDGE = 0.01  # of a feature's variance, so that few windows still give a density


def _scatter(scores: Floats, labels: NDArray[Any]) -> tuple[Floats, Floats]:
    """Each class's mean and covariance."""
    classes = [scores[labels == each] for each in np.unique(labels)]
    ridge = _RIDGE * np.eye(scores.shape[1])
    spreads = [np.cov(each, rowvar=False, bias=True) + ridge for each in classes]
    return np.array([each.mean(axis=0) for each in classes]), np.array(spreads)


def projection(table: Floats, labels: NDArray[Any]) -> Floats:
    """(rows, 2): on the axes along which the classes lie furthest apart, for their spread."""
    scores = Scaling(table)(table)
    means, spreads = _scatter(scores, labels)
    axes = eigh(np.cov(means, rowvar=False), spreads.mean(axis=0))[1]
    return np.asarray(scores @ axes[:, :-3:-1])


class Gaussian:
    """Linear if the classes share a covariance, and quadratic if each has its own."""

    def __init__(self, shared: bool, diagonal: bool) -> None:
        self.shared, self.diagonal = shared, diagonal

    def fit(self, table: Floats, labels: NDArray[Any], groups: NDArray[Any], /) -> Self:
        self.classes_, self.scaling_ = np.unique(labels), Scaling(table)
        self.means_, self.spreads_ = _scatter(self.scaling_(table), labels)
        if self.shared:
            self.spreads_[:] = self.spreads_.mean(axis=0)
        if self.diagonal:
            self.spreads_ *= np.eye(self.means_.shape[1])
        return self

    def predict_proba(self, table: Floats, /) -> Floats:
        away = self.scaling_(table) - self.means_[:, None]
        distances = (away @ np.linalg.inv(self.spreads_) * away).sum(axis=2).T
        return np.asarray(softmax(-(distances + np.linalg.slogdet(self.spreads_)[1]) / 2, axis=1))
