"""Fourati's random forest (9.2), grown on quantile bins and scored on actors that it never saw."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.learning import trees
from analysis.learning.scoring import Floats, Folds, Progress, Steps, balanced_accuracy, held_out
from analysis.learning.trees import MISSING, Bins, Indices, Tree
from labs.errors import InputError

FEATURE_SETS = ("mlbns",)


class Forest:
    """Breiman's forest with scikit-learn's `fit` and `predict`. NaN stands for what is unknown.

    With `balanced`, each tree draws equally often from every class.
    """

    def __init__(self, trees: int = 500, seed: int = 0, balanced: bool = False) -> None:
        if trees < 1:
            raise InputError(f"A forest needs at least one tree, not {trees}.")
        self.trees, self.seed, self.balanced = trees, seed, balanced

    def fit(self, table: ArrayLike, labels: ArrayLike, groups: object = None) -> Self:
        grown = list(self._growing(table, labels))
        self.nodes_, self.roots_ = np.concatenate(grown), np.cumsum([0, *map(len, grown)])
        return self

    def passing_votes(
        self, table: ArrayLike, labels: ArrayLike, unseen: ArrayLike | None = None
    ) -> Indices:
        """What `fit` and then `tallies` end in, on `unseen` or else out of bag, with no tree kept.

        500 trees of 80,000 clips would take a quarter of a gigabyte.
        """
        growing = self._growing(table, labels)
        *_, votes = self._tallies(growing, table if unseen is None else unseen, unseen is None)
        return votes

    def _growing(self, table: ArrayLike, labels: ArrayLike) -> Iterator[Tree]:
        self.classes_, truth = np.unique(labels, return_inverse=True)
        self.truth_: Indices = truth.astype(np.int64)
        self.edges_ = _edges(_known(table))
        layouts = trees.laid_out(bins := self.bins(table))
        tried = max(1, int(np.sqrt(np.count_nonzero(np.ptp(bins, axis=0)))))
        seeds = np.random.default_rng([self.seed, 1]).integers(1, trees.MODULUS, self.trees)
        return (
            trees.grow(layouts, self.truth_, bag, len(self.classes_), tried, seed)
            for bag, seed in zip(self.bags(), seeds.tolist(), strict=True)
        )

    def __iter__(self) -> Iterator[Tree]:
        return (self.nodes_[start:stop] for start, stop in pairwise(self.roots_.tolist()))

    def bags(self) -> Iterator[Indices]:
        """For each tree, how often it drew each training clip."""
        random, clips = np.random.default_rng([self.seed, 0]), len(self.truth_)
        odds = 1 / np.bincount(self.truth_)[self.truth_] / len(self.classes_)
        for _ in range(self.trees):
            drawn = random.choice(clips, clips, p=odds if self.balanced else None)
            yield np.bincount(drawn, minlength=clips)

    def bins(self, table: ArrayLike) -> Bins:
        values = _known(table)
        if values.ndim != 2 or values.shape[1] != len(self.edges_):
            raise InputError(f"Expected rows of {len(self.edges_)} features: {values.shape}.")
        bins = np.empty(values.shape, np.uint8)
        for feature, edges in enumerate(self.edges_):
            bins[:, feature] = np.searchsorted(edges, values[:, feature])
        bins[np.isnan(values)] = MISSING
        return bins

    def tallies(self, table: ArrayLike, out_of_bag: bool = False) -> Iterator[Indices]:
        """The votes so far, (clips, classes), after each tree. It is one array throughout.

        With `out_of_bag`, `table` is the training table, and a tree passes over the clips it drew.
        """
        return self._tallies(self, table, out_of_bag)

    def _tallies(
        self, grown: Iterable[Tree], table: ArrayLike, out_of_bag: bool
    ) -> Iterator[Indices]:
        bins, bags = self.bins(table), self.bags()
        votes, rows = np.zeros((len(bins), len(self.classes_)), np.int64), np.arange(len(bins))
        for tree in grown:
            trees.vote(tree, bins, np.flatnonzero(next(bags) == 0) if out_of_bag else rows, votes)
            yield votes

    def predict_proba(self, table: ArrayLike) -> Floats:
        *_, votes = self.tallies(table)
        return votes / self.trees

    def predict(self, table: ArrayLike) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_[self.predict_proba(table).argmax(axis=1)]
        return labels

    def out_of_bag(self, table: ArrayLike) -> Indices:
        """Each training clip's class, as an index, or -1 for a clip that every tree drew."""
        *_, votes = self.tallies(table, out_of_bag=True)
        return winners(votes)


def winners(votes: Indices) -> Indices:
    return np.where(votes.any(axis=1), votes.argmax(axis=1), -1)


def _known(table: ArrayLike) -> Floats:
    values = np.asarray(table, np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def _edges(table: Floats) -> Floats:
    """(features, 254): halfway between neighbouring values, so that the bins fill evenly."""
    ordered, known = np.sort(table.T), np.isfinite(table).sum(axis=0)
    below = np.arange(MISSING - 1) * np.maximum(known - 1, 0)[:, None] // (MISSING - 1)
    above = np.minimum(below + 1, len(table) - 1)
    edges = np.take_along_axis(ordered, below, 1) / 2 + np.take_along_axis(ordered, above, 1) / 2
    return np.nan_to_num(edges)


@dataclass(frozen=True)
class ForestScore:
    predicted: list[str]  # one label a clip, from a forest that never saw the clip's group
    accuracy: float
    balanced_accuracy: float  # the mean of the classes' recalls
    chance: float  # the balanced accuracy of any guess that ignores the clip
    majority: float  # the accuracy of always naming the commonest class
    out_of_bag: float | None  # accuracy on groups that were seen; None if no clip was left out
    folds: int
    scheme: str  # "leave-one-group-out", or "grouped-folds" where a fold holds several groups
    groups: int
    classes: list[str]
    single_group_classes: list[str]  # shown by one group only, so never predicted rightly
    group_accuracy: dict[str, float]
    trees: int
    seed: int


def score_forest(
    features: NDArray[np.floating],
    labels: Sequence[str],
    groups: Sequence[str],
    *,
    trees: int = 500,
    seed: int = 0,
    bagged: bool = True,
    progress: Progress | None = None,
) -> ForestScore:
    """Score a forest on `features`, which is (clips, features) with NaN for what is unknown.

    `groups` are the clips' actors. `progress(done, total)` counts forests: one a fold and, if
    `bagged`, one on all the clips for the out-of-bag figure.
    """
    forest, folds = Forest(trees, seed), Folds.of(labels, groups)
    table, steps = checked_table(features, len(labels)), Steps(folds.count + bagged, progress)

    def predict(fold: int, test: NDArray[np.bool_]) -> Indices:
        votes = forest.passing_votes(table[~test], folds.truth[~test], table[test])
        steps.advance()
        return np.asarray(forest.classes_[votes.argmax(axis=1)])

    predicted, seen = held_out(folds, predict), np.full(len(table), -1)
    if bagged:
        seen = winners(forest.passing_votes(table, folds.truth))
        steps.advance()
    right, judged = predicted == folds.truth, seen >= 0
    return ForestScore(
        predicted=[folds.classes[index] for index in predicted],
        accuracy=float(right.mean()),
        balanced_accuracy=balanced_accuracy(folds.truth, predicted),
        chance=1 / len(folds.classes),
        majority=float(np.bincount(folds.truth).max() / len(right)),
        out_of_bag=float((seen == folds.truth)[judged].mean()) if judged.any() else None,
        folds=folds.count,
        scheme=folds.scheme,
        groups=len(folds.groups),
        classes=folds.classes,
        single_group_classes=folds.single_group_classes,
        group_accuracy={
            name: float(right[folds.group == index].mean())
            for index, name in sorted(enumerate(folds.groups), key=lambda pair: pair[1])
        },
        trees=trees,
        seed=seed,
    )


def checked_table(features: NDArray[np.floating], clips: int) -> Floats:
    table = _known(features)
    if table.ndim != 2 or len(table) != clips:
        raise InputError(f"Expected a row of features for each of {clips} clips: {table.shape}.")
    if np.isnan(table).all():
        raise InputError("No feature could be measured in any of these clips.")
    return table
