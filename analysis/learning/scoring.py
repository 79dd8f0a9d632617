"""Scoring any classifier on groups, usually actors, that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from labs.errors import InputError

MOST_FOLDS = 20


@dataclass(frozen=True, eq=False)
class Folds:
    """Clips dealt into folds that keep each group whole. The arrays hold one index a clip."""

    classes: list[str]
    groups: list[str]
    truth: NDArray[np.intp]
    group: NDArray[np.intp]
    fold: NDArray[np.intp]

    @classmethod
    def of(cls, labels: Sequence[str], groups: Sequence[str]) -> Self:
        if len(labels) != len(groups):
            raise InputError(f"There are {len(labels)} labels, but {len(groups)} clips' actors.")
        classes, truth = np.unique(np.array(labels, np.str_), return_inverse=True)
        names, group = np.unique(np.array(groups, np.str_), return_inverse=True)
        if len(names) < 2:
            raise InputError(
                f"Scoring on unseen actors needs clips of at least two actors, not {len(names)}."
            )
        if len(classes) < 2:
            raise InputError("A classifier needs at least two different labels to tell apart.")
        fold = group.copy()
        if len(names) > MOST_FOLDS:
            for index, (_, test) in enumerate(GroupKFold(MOST_FOLDS).split(group, groups=group)):
                fold[test] = index
        folds = cls(classes.tolist(), names.tolist(), truth, group, fold)
        if folds.single_group_classes == folds.classes:
            raise InputError("No two actors share a label, so none can be learnt from the others.")
        return folds

    @property
    def count(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def scheme(self) -> str:
        return "leave-one-group-out" if self.count == len(self.groups) else "grouped-folds"

    @property
    def single_group_classes(self) -> list[str]:
        return [
            name
            for index, name in enumerate(self.classes)
            if np.ptp(self.group[self.truth == index]) == 0
        ]


def held_out(
    folds: Folds, predict: Callable[[int, NDArray[np.bool_]], NDArray[np.intp]]
) -> NDArray[np.intp]:
    """Each clip's class. `predict(fold, test)` learns from the other clips and labels these."""
    predicted = np.empty_like(folds.truth)
    for fold in range(folds.count):
        test = folds.fold == fold
        predicted[test] = predict(fold, test)
    return predicted


def balanced_accuracy(truth: NDArray[np.intp], predicted: NDArray[np.intp]) -> float:
    """The mean recall of the classes in `truth`."""
    return float(np.mean([(predicted[truth == each] == each).mean() for each in np.unique(truth)]))
