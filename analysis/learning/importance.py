"""Permutation importance (Fourati, appendix D): how much a tree loses without a feature's value."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.learning import intervals
from analysis.learning.forest import Forest
from analysis.learning.scoring import Floats, Folds, Progress, Steps
from analysis.learning.trees import Indices, reroute


@dataclass(frozen=True, eq=False)
class Importance:
    lost: Floats  # (features, groups, classes): hits lost, summed over trees and clips
    judged: Floats  # (groups, classes): how often a tree judged such a clip
    predicted: Indices  # by the same forests, with nothing permuted; -1 if never judged

    @property
    def overall(self) -> Floats:
        """A tree's loss of balanced accuracy, for each feature."""
        return intervals.balanced(self.lost, self.judged)

    @property
    def by_class(self) -> Floats:
        """A tree's loss of recall: (features, classes)."""
        losses: Floats = self.lost.sum(axis=1) / self.judged.sum(axis=0).clip(1)
        return losses

    @property
    def by_group(self) -> Floats:
        """(features, groups): replicates of `overall`."""
        return intervals.pseudo_values(self.lost, self.judged)


def losses(
    forest: Forest, table: Floats, folds: Folds, swaps: Iterable[tuple[Indices, Indices]]
) -> tuple[Floats, Floats]:
    """`Importance.lost` and `judged`. `swaps` gives each tree's rows, and the donor of each row."""
    bins, cells, shape = forest.bins(table), folds.cell, (len(folds.groups), len(folds.classes))
    # The forest numbers only the classes that it has met.
    number = np.full(shape[1], -1)
    number[forest.classes_] = np.arange(len(forest.classes_))
    truth, judged = number[folds.truth], np.zeros(len(table))
    lost = np.zeros((shape[0] * shape[1], table.shape[1]), np.int64)
    for tree, (rows, donors) in zip(forest, swaps, strict=True):
        reroute(tree, bins, rows, donors, truth, cells, lost)
        judged[rows] += 1
    return lost.T.reshape(-1, *shape).astype(np.float64), folds.by_cell(judged)


def out_of_bag(forest: Forest, table: Floats, folds: Folds) -> Importance:
    """Breiman's, of a forest fitted to `table`. It also rewards features that tell actors apart."""
    random = np.random.default_rng([forest.seed, 2])
    left_out = (np.flatnonzero(bag == 0) for bag in forest.bags())
    lost, judged = losses(forest, table, folds, ((r, random.permutation(r)) for r in left_out))
    seen = forest.out_of_bag(table)
    return Importance(lost, judged, np.where(seen < 0, -1, forest.classes_[seen]))


def on_unseen(
    table: Floats, folds: Folds, trees: int, seed: int, progress: Progress | None = None
) -> Importance:
    """On groups that the forest never saw. A clip's donor is any clip, of any group."""
    random, steps = np.random.default_rng([seed, 2]), Steps(folds.count, progress)
    lost = np.zeros((table.shape[1], len(folds.groups), len(folds.classes)))
    predicted = np.empty_like(folds.truth)
    for test in folds.tests():
        forest = Forest(trees, seed).fit(table[~test], folds.truth[~test])
        rows = np.flatnonzero(test)
        swaps = ((rows, random.integers(len(table), size=len(rows))) for _ in range(trees))
        lost += losses(forest, table, folds, swaps)[0]
        predicted[test] = forest.predict(table[test])
        steps.advance()
    return Importance(lost, trees * folds.by_cell(), predicted)
