"""A panel of discriminants, blended as cross-validation over the training actors advises."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.learning.auto.discriminant import Indices, Panel
from analysis.learning.auto.scaling import Floats, Scaling
from labs.errors import InputError

FOLDS = 5
# The blend where cross-validation cannot be done, or has little to say: by view, then by trust.
USUAL = np.outer([0.6, 0.3, 0.1], [0.2, 0.4, 0.3, 0.1]).ravel()
CAUTION = 10.0  # the cost of leaving that blend, in the log loss of single clips


class Auto(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Every class counts alike, and each clip is judged alone. NaN stands for "not measured"."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` are the clips' actors. Without two, the folds are dealt within each class."""
        table, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=False)
        self.classes_, labels = np.unique(y, return_inverse=True)
        actors = np.zeros_like(labels)
        if groups is not None:
            actors = np.unique(np.asarray(groups), return_inverse=True)[1]
        if len(actors) != len(labels):
            raise InputError(f"There are {len(labels)} labels, but {len(actors)} clips' actors.")
        if not Scaling.usable(table).any():
            raise InputError("No feature was measured and differs between these clips.")
        self.panel_ = Panel(table, labels, actors, self.seed)
        odds, truth = self._held_out(table, labels, actors)
        self.blend_ = _blend(odds, truth, _sizes(self.panel_(table)))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        table = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite=False)
        return np.asarray(softmax(np.tensordot(self.blend_, self.panel_(table), 1), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _held_out(self, table: Floats, labels: Indices, actors: Indices) -> tuple[Floats, Indices]:
        """The members' odds for clips that they did not learn from, and those clips' classes."""
        classes = len(self.classes_)
        odds, truth = [np.empty((len(USUAL), 0, classes))], [labels[:0]]
        folds = _folds(labels, actors)
        for fold in np.unique(folds):
            train = folds != fold
            test = ~train & np.isin(labels, labels[train])
            if (
                not test.any()
                or np.ptp(labels[train]) == 0
                or not Scaling.usable(table[train]).any()
            ):
                continue
            panel = Panel(table[train], labels[train], actors[train], self.seed)
            seen = panel(table[test])
            # On each fold's own scale, since a smaller training set gives other odds.
            seen /= _sizes(panel(table[train]))[:, None, None]
            odds.append(seen.min(axis=2, keepdims=True).repeat(classes, axis=2))
            odds[-1][..., panel.classes] = seen
            truth.append(labels[test])
        return np.concatenate(odds, axis=1), np.concatenate(truth)


def _folds(labels: Indices, actors: Indices) -> Indices:
    folds = np.empty_like(labels)
    if actors.any():
        splits = GroupKFold(min(FOLDS, actors.max() + 1)).split(labels, groups=actors)
        for fold, (_, test) in enumerate(splits):
            folds[test] = fold
    else:
        folds[labels.argsort(kind="stable")] = np.arange(len(labels)) % FOLDS
    return folds


def _sizes(odds: Floats) -> Floats:
    """How far each member's odds differ between the classes."""
    sizes: Floats = np.sqrt(odds.var(axis=2).mean(axis=1)) + 1e-12
    return sizes


def _blend(odds: Floats, truth: Indices, sizes: Floats) -> Floats:
    """The members' weights that give the least log loss, which also calibrates the blend."""
    if not len(truth):
        return np.asarray(USUAL / sizes)
    counts = np.bincount(truth)
    shares = len(truth) / np.count_nonzero(counts) / counts[truth]
    right = np.eye(odds.shape[2])[truth]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.tensordot(weights, odds, 1), axis=1)
        slope = np.tensordot(odds, shares[:, None] * (np.exp(logs) - right), 2)
        total = weights.sum()
        away = weights / total - USUAL
        # The last term keeps a panel that never errs from growing certain without bound.
        cost = CAUTION * away @ away + total**2 / 100
        slope += 2 * CAUTION * (away - away @ weights / total) / total + total / 50
        return cost - shares @ (logs * right).sum(axis=1), slope

    # A panel that is no better than chance keeps a trace of its opinion, so that nothing ties.
    bounds = [(least, None) for least in USUAL / 100]
    weights: Floats = minimize(loss, USUAL, jac=True, method="L-BFGS-B", bounds=bounds).x
    return weights / sizes
