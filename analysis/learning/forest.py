"""Fourati's random forest (9.2), scored on actors that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from analysis.learning.scoring import Folds, balanced_accuracy, held_out
from labs.errors import InputError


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
    progress: Callable[[int, int], None] | None = None,
) -> ForestScore:
    """Score a forest on `features`, which is (clips, features) with NaN for what is unknown.

    `groups` are the clips' actors. `progress(done, total)` counts forests: one a fold, and one on
    all the clips for the out-of-bag figure.
    """
    if trees < 1:
        raise InputError(f"A forest needs at least one tree, not {trees}.")
    folds = Folds.of(labels, groups)
    table = _table(features, len(labels))
    total = folds.count + 1

    def fit(rows: NDArray[np.bool_], done: int) -> RandomForestClassifier:
        if progress:
            progress(done, total)
        forest = RandomForestClassifier(trees, max_features="sqrt", random_state=seed, n_jobs=1)
        return forest.fit(table[rows], folds.truth[rows])

    predicted = held_out(folds, lambda fold, test: fit(~test, fold).predict(table[test]))
    out_of_bag = _out_of_bag(fit(np.ones(len(table), np.bool_), folds.count), table, folds.truth)
    if progress:
        progress(total, total)
    right = predicted == folds.truth
    return ForestScore(
        predicted=[folds.classes[index] for index in predicted],
        accuracy=float(right.mean()),
        balanced_accuracy=balanced_accuracy(folds.truth, predicted),
        chance=1 / len(folds.classes),
        majority=float(np.bincount(folds.truth).max() / len(right)),
        out_of_bag=out_of_bag,
        folds=folds.count,
        scheme=folds.scheme,
        groups=len(folds.groups),
        classes=folds.classes,
        single_group_classes=folds.single_group_classes,
        group_accuracy={
            name: float(right[folds.group == index].mean())
            for index, name in enumerate(folds.groups)
        },
        trees=trees,
        seed=seed,
    )


def _table(features: NDArray[np.floating], clips: int) -> NDArray[np.float32]:
    table = np.asarray(features, np.float32)
    if table.ndim != 2 or len(table) != clips:
        raise InputError(f"Expected a row of features for each of {clips} clips: {table.shape}.")
    known = np.isfinite(table)
    if not known.any():
        raise InputError("No feature could be measured in any of these clips.")
    # A column that no clip has would only use up the features drawn at each split.
    return np.where(known, table, np.float32("nan"))[:, known.any(axis=0)]


def _out_of_bag(
    forest: RandomForestClassifier, table: NDArray[np.float32], truth: NDArray[np.intp]
) -> float | None:
    """Unlike scikit-learn's own, this does not score the clips that every tree trained on."""
    votes = np.zeros((len(table), forest.n_classes_))
    for tree, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        left_out = np.bincount(bag, minlength=len(table)) == 0
        if left_out.any():
            votes[left_out] += tree.predict_proba(table[left_out], check_input=False)
    judged = votes.any(axis=1)
    return float((votes.argmax(axis=1) == truth)[judged].mean()) if judged.any() else None
