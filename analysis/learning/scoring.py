"""Scoring any classifier on groups, usually actors, that it never saw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from labs.errors import InputError

MOST_FOLDS = 20

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Progress = Callable[[int, int], None]


class Model(Protocol):
    classes_: NDArray[Any]

    def fit(self, table: Floats, labels: NDArray[Any], groups: NDArray[Any], /) -> Self: ...

    def predict_proba(self, table: Floats, /) -> Floats: ...


class Steps:
    """Counts work towards a total. A step may be shared out among the parts of a long task."""

    _FINE = 1000

    def __init__(self, total: int, progress: Progress | None = None) -> None:
        self._done, self._total, self._progress = 0, total, progress or (lambda done, total: None)
        self._progress(0, total)

    def advance(self) -> None:
        self._done += 1
        self._progress(self._done, self._total)

    def part(self) -> Progress:
        """Take the next step, and return the progress function of the task that fills it."""
        start, self._done = self._done, self._done + 1
        return lambda done, total: self._progress(
            start * self._FINE + self._FINE * done // max(total, 1), self._total * self._FINE
        )


@dataclass(frozen=True, eq=False)
class Folds:
    """Clips dealt into folds that keep each group whole. The arrays hold one index a clip."""

    classes: list[str]
    groups: list[str]
    truth: NDArray[np.intp]
    group: NDArray[np.intp]
    fold: NDArray[np.intp]

    @classmethod
    def of(cls, labels: Sequence[str], groups: Sequence[str], unit: str = "actor") -> Self:
        """`unit` is what messages call a group."""
        if len(labels) != len(groups):
            raise InputError(f"There are {len(labels)} labels, but {len(groups)} clips' {unit}s.")
        classes, truth = np.unique(np.array(labels, np.str_), return_inverse=True)
        # By first appearance: actors' codes are random, and must not decide the folds.
        names = {str(name): index for index, name in enumerate(dict.fromkeys(groups))}
        group = np.array([names[name] for name in groups], np.intp)
        if len(names) < 2:
            raise InputError(
                f"Scoring on unseen {unit}s needs clips of at least two {unit}s, not {len(names)}."
            )
        if len(classes) < 2:
            raise InputError("A classifier needs at least two different labels to tell apart.")
        folds = cls(classes.tolist(), list(names), truth, group, group).at_most(MOST_FOLDS)
        if folds.single_group_classes == folds.classes:
            raise InputError(
                f"No two {unit}s share a label, so none can be learnt from the others."
            )
        return folds

    def at_most(self, most: int) -> Self:
        """The same clips in up to `most` folds. Each group, largest first, joins the smallest."""
        if len(self.groups) <= most:
            return replace(self, fold=self.group)
        sizes, filled = np.bincount(self.group), np.zeros(most)
        fold = np.empty(len(sizes), np.intp)
        for group in np.argsort(-sizes, kind="stable"):
            fold[group] = filled.argmin()
            filled[fold[group]] += sizes[group]
        return replace(self, fold=fold[self.group])

    def within(self, rows: Mask, most: int) -> Self:
        """Folds over some of the clips, as a training fold needs. Classes keep their numbers."""
        kept, group = np.unique(self.group[rows], return_inverse=True)
        groups = [self.groups[index] for index in kept]
        return type(self)(self.classes, groups, self.truth[rows], group, group).at_most(most)

    def tests(self) -> Iterator[Mask]:
        return (self.fold == fold for fold in range(self.count))

    def by_cell(self, values: NDArray[Any] | None = None) -> Floats:
        """(groups, classes): the sum of `values`, which has one a clip, or else the count."""
        shape = len(self.groups), len(self.classes)
        return np.bincount(self.cell, values, shape[0] * shape[1]).reshape(shape).astype(np.float64)

    @property
    def cell(self) -> NDArray[np.intp]:
        return self.group * len(self.classes) + self.truth

    @cached_property
    def in_groups(self) -> NDArray[np.intp]:
        """The clips' indices, group by group."""
        return np.argsort(self.group, kind="stable")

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
    for fold, test in enumerate(folds.tests()):
        predicted[test] = predict(fold, test)
    return predicted


def probabilities(
    make: Callable[[], Model], table: Floats, folds: Folds, progress: Progress | None = None
) -> Floats:
    """(clips, classes), each row from a model that never saw the clip's group."""
    found, steps = np.zeros((len(table), len(folds.classes))), Steps(folds.count, progress)
    for test in folds.tests():
        truth = folds.truth[~test]
        if np.ptp(truth) == 0:  # most models refuse to learn a single class
            found[test, truth[0]] = 1
        else:
            model = make().fit(table[~test], truth, folds.group[~test])
            found[np.ix_(test, model.classes_)] = model.predict_proba(table[test])
        steps.advance()
    return found


def balanced_accuracy(truth: NDArray[np.intp], predicted: NDArray[np.intp]) -> float:
    """The mean recall of the classes in `truth`."""
    return float(np.mean([(predicted[truth == each] == each).mean() for each in np.unique(truth)]))
