"""How many trees a forest needs (Fourati 9.2)."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from analysis.learning.forest import Forest, winners
from analysis.learning.scoring import Floats, Folds, Progress, Steps, balanced_accuracy
from analysis.learning.tukey import like_the_highest

STEPS = 20


@dataclass(frozen=True, eq=False)
class TreeCount:
    counts: list[int]
    out_of_bag: Floats  # balanced accuracy: (counts, runs)
    unseen: Floats  # on unseen groups, in one run
    chosen: int  # the fewest that no larger forest beats out of bag


def tree_count(
    table: Floats, folds: Folds, most: int, runs: int, seed: int, progress: Progress | None = None
) -> TreeCount:
    """A forest's first trees are a forest too, so each run grows only the largest."""
    step, steps = max(1, most // STEPS), Steps(runs + folds.count, progress)
    counts = list(range(step, most + 1, step))

    def growing(forest: Forest, rows: Floats, out_of_bag: bool) -> list[np.ndarray]:
        tallies = islice(forest.tallies(rows, out_of_bag), step - 1, None, step)
        found = [np.append(forest.classes_, -1)[winners(votes)] for votes in tallies]
        steps.advance()
        return found

    seen = np.empty((len(counts), runs))
    for run in range(runs):
        forest = Forest(counts[-1], seed + run).fit(table, folds.truth)
        seen[:, run] = [balanced_accuracy(folds.truth, p) for p in growing(forest, table, True)]
    predicted = np.empty((len(counts), len(table)), np.intp)
    for test in folds.tests():
        forest = Forest(counts[-1], seed).fit(table[~test], folds.truth[~test])
        predicted[:, test] = growing(forest, table[test], False)
    unseen = np.array([balanced_accuracy(folds.truth, each) for each in predicted])
    return TreeCount(counts, seen, unseen, counts[int(like_the_highest(seen).argmax())])
