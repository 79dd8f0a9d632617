"""Pairwise support vector machines that vote over an action's primitives (Bernhardt 5.5)."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVC

from analysis.features.bernhardt import BLOCK
from analysis.learning.auto.scaling import Scaling
from analysis.learning.correlation import Indices, select
from analysis.learning.scoring import Floats, balanced_accuracy
from labs.errors import InputError

FEATURE_SETS = ("bernhardt",)
KERNELS = {"linear": 1, "quadratic": 2, "cubic": 3, "quartic": 4, "rbf": 0}  # and their degrees
VIEWS = {
    "global": "whole action",
    "local": "primitives",
    "both": "whole action and primitives",
    "selected": "selected from both",
}
_COSTS, _WIDTHS = (0.1, 1.0, 10.0), (0.3, 1.0)
_FOLDS, _MOST_TUNED = 3, 1200  # clips
MOST_LEARNT = 10_000  # clips; a machine's time grows with their square


def _evenly(truth: Indices, seed: int) -> Indices:
    """`MOST_LEARNT` clips at random, of each class in turn, so that a rare one keeps all of its."""
    order = np.random.default_rng([seed, 1]).permutation(len(truth))
    turn = pd.Series(order).groupby(truth[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(turn, kind="stable")[:MOST_LEARNT]])


class Svm:
    """A table has `BLOCK` columns for the whole action, and as many for each primitive."""

    def __init__(self, seed: int = 0, kernel: str = "rbf", view: str = "selected") -> None:
        self.seed, self.kernel, self.view = seed, kernel, view

    def fit(self, table: Floats, labels: NDArray[Any], groups: NDArray[Any], /) -> Self:
        self.classes_, truth = np.unique(labels, return_inverse=True)
        if len(truth) > MOST_LEARNT:
            some = _evenly(truth, self.seed)
            table, truth, groups = table[some], truth[some], np.asarray(groups)[some]
        if not Scaling.usable(table).any():
            raise InputError("No feature was measured and differs between these clips.")
        self.scaling_ = Scaling(table)
        scores, block = self.scaling_(table), np.flatnonzero(self.scaling_.used) // BLOCK
        extra = [] if self.view == "local" else [0]
        wanted = [[part, *extra] for part in np.unique(block[block > 0]) if self.view != "global"]
        views = [np.flatnonzero(np.isin(block, each)) for each in wanted or [[block[0]]]]
        if self.view == "selected":
            views = [view[select(scores[:, view], truth)] for view in views]
        self.views_ = views
        self.settings_ = self._tuned(scores[:, views[len(views) // 2]], truth, np.asarray(groups))
        self.machines_ = [self._machine(scores[:, v], truth, *self.settings_) for v in views]
        return self

    def votes(self, table: Floats) -> Floats:
        """(clips, classes): a vote from each pair's machine, for each primitive.

        The margins add less than one vote in all, and so only settle ties.
        """
        scores, count = self.scaling_(table), len(self.classes_)
        first, second = np.eye(count)[np.array(np.triu_indices(count, 1))]
        votes, margins = np.zeros((2, len(table), count))
        for view, machine in zip(self.views_, self.machines_, strict=True):
            # With two classes, scikit-learn turns the sign round.
            ahead = machine.decision_function(scores[:, view]) * (1 if count > 2 else -1)
            ahead = ahead.reshape(len(table), -1)
            votes += (ahead > 0) @ first + (ahead <= 0) @ second
            margins += ahead @ (first - second)
        return np.asarray(votes + 0.25 * (1 + margins / (1 + np.abs(margins))))

    def predict_proba(self, table: Floats, /) -> Floats:
        """Shares of the votes; a saved model calibrates them."""
        votes = self.votes(table)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def _machine(self, scores: Floats, truth: Indices, cost: float, width: float) -> SVC:
        degree = KERNELS[self.kernel]
        return SVC(
            C=cost,
            kernel="poly" if degree else "rbf",
            degree=degree,
            coef0=1,
            gamma=width / scores.shape[1],
            class_weight="balanced",
            decision_function_shape="ovo",
        ).fit(scores, truth)

    def _tuned(self, scores: Floats, truth: Indices, groups: NDArray[Any]) -> tuple[float, float]:
        """The cost and width that do best on actors held out of these."""
        some = np.random.default_rng(self.seed).permutation(len(truth))[:_MOST_TUNED]
        scores, truth, groups = scores[some], truth[some], groups[some]
        if (folds := min(_FOLDS, len(np.unique(groups)))) < 2:
            return 1.0, 1.0
        splits = list(GroupKFold(folds).split(scores, groups=groups))

        def score(settings: tuple[float, float]) -> float:
            predicted = np.full(len(truth), -1)
            for train, test in splits:
                if np.ptp(truth[train]):
                    machine = self._machine(scores[train], truth[train], *settings)
                    predicted[test] = machine.predict(scores[test])
            return balanced_accuracy(truth, predicted)

        widths = (1.0,) if KERNELS[self.kernel] else _WIDTHS
        return max(((cost, width) for cost in _COSTS[::-1] for width in widths), key=score)
