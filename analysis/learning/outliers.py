"""Data selection (Fourati 10.1): dropping the portrayals that forest and raters both missed."""

from dataclasses import dataclass

import numpy as np

from analysis.learning.forest import Forest
from analysis.learning.scoring import Floats, Folds, Mask, Progress, Steps, probabilities
from analysis.learning.trees import Indices

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class DataSelection:
    kept: Mask
    with_all: Indices  # each clip's class, from a forest that never saw its group
    with_kept: Indices  # the same, with the training clips selected among themselves
    among_kept: Indices  # the thesis's: out of bag among the kept clips, and -1 for the others


def kept_clips(folds: Folds, predicted: Indices, recognised: Floats) -> Mask:
    """A cell, a group's clips of one class, goes if the forest and the raters missed most of it.

    `recognised` is 1, 0 or NaN for a clip that nobody rated. A cell without ratings stays.
    """
    wrong = folds.by_cell(predicted != folds.truth) > folds.by_cell() / 2
    missed = folds.by_cell(recognised == 0) > folds.by_cell(recognised == 1)
    kept: Mask = ~(wrong & missed).ravel()[folds.cell]
    return kept


def select_data(
    table: Floats,
    folds: Folds,
    recognised: Floats,
    trees: int,
    seed: int,
    progress: Progress | None = None,
) -> DataSelection:
    """For the clips of one action, by three groups or more."""
    steps = Steps(folds.count + 1, progress)

    def unseen(rows: Mask, among: Folds) -> Indices:
        found = probabilities(lambda: Forest(trees, seed), table[rows], among, steps.part())
        return np.asarray(found.argmax(axis=1))

    with_all = unseen(np.ones(len(table), np.bool_), folds)
    with_kept = with_all.copy()
    for test in folds.tests():
        inner, training = folds.within(~test, INNER_FOLDS), ~test
        training[~test] = kept_clips(inner, unseen(~test, inner), recognised[~test])
        if training.any():
            forest = Forest(trees, seed).fit(table[training], folds.truth[training])
            with_kept[test] = forest.predict(table[test])
    kept, among_kept = kept_clips(folds, with_all, recognised), np.full(len(table), -1)
    if kept.any():
        forest = Forest(trees, seed).fit(table[kept], folds.truth[kept])
        among_kept[kept] = np.append(forest.classes_, -1)[forest.out_of_bag(table[kept])]
    return DataSelection(kept, with_all, with_kept, among_kept)
