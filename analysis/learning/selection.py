"""Backward elimination of features in Tukey-Kramer batches (Fourati 10.2 and 10.3)."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import log

import numpy as np

from analysis.learning import importance, intervals
from analysis.learning.forest import Forest
from analysis.learning.importance import Importance
from analysis.learning.scoring import Floats, Folds, Mask, Progress, Steps, balanced_accuracy
from analysis.learning.trees import Indices
from analysis.learning.tukey import like_the_highest

FOLDS = 6
# A few actors tell few features apart, so the test alone would drop nearly all in one batch.
LARGEST_BATCH = 1 / 3


@dataclass(frozen=True)
class Plan:
    trees: int = 200
    seed: int = 0
    # With reruns, the thesis's way: out of bag, and tests over that many seeds, not over actors.
    reruns: int = 0


@dataclass(frozen=True, eq=False)
class Elimination:
    sets: list[Indices]  # the features at each step, the most important first
    scores: Floats  # balanced accuracy: (steps, replicates). Choosing by it makes it flatter
    chosen: int
    importance: Importance  # of the selected features, in their order

    @property
    def selected(self) -> Indices:
        return self.sets[self.chosen]


@dataclass(frozen=True, eq=False)
class Repeats:
    """Elimination done again without each fold's groups."""

    selected: Mask  # (folds, features)
    with_all: Indices  # the left-out clips' classes, from all features
    with_selected: Indices


@dataclass(frozen=True, eq=False)
class Selection:
    elimination: Elimination
    repeats: Repeats | None = None  # they need three groups

    @property
    def overlap(self) -> float | None:
        """The mean Jaccard index of two repeats' sets."""
        if self.repeats is None:
            return None
        pairs = combinations(self.repeats.selected, 2)
        return float(np.mean([(one & other).sum() / (one | other).sum() for one, other in pairs]))


def _judge(table: Floats, folds: Folds, plan: Plan) -> tuple[Floats, Floats, Importance]:
    """Replicates of each feature's importance and of the score, and the importance itself."""
    if not plan.reruns:
        found = importance.on_unseen(table, folds.at_most(FOLDS), plan.trees, plan.seed)
        hits = folds.by_cell(found.predicted == folds.truth)
        return found.by_group, intervals.pseudo_values(hits, folds.by_cell()), found
    forests = (Forest(plan.trees, plan.seed + run) for run in range(plan.reruns))
    runs = [importance.out_of_bag(each.fit(table, folds.truth), table, folds) for each in forests]
    lost, judged = np.sum([r.lost for r in runs], 0), np.sum([r.judged for r in runs], 0)
    return (
        np.column_stack([run.overall for run in runs]),
        np.array([balanced_accuracy(folds.truth, run.predicted) for run in runs]),
        Importance(lost, judged, runs[0].predicted),
    )


def eliminate(
    table: Floats, folds: Folds, plan: Plan, progress: Progress | None = None
) -> Elimination:
    left, sets, scores, ranked = np.arange(table.shape[1]), [], [], []
    while len(left):
        if progress:  # batches shrink with the set, so time goes by its logarithm
            progress(round(100 * log(table.shape[1] / len(left))), _span(table.shape[1]))
        worth, score, found = _judge(table[:, left], folds, plan)
        order = np.argsort(-worth.mean(axis=1), kind="stable")
        left = left[order]
        ranked.append(replace(found, lost=found.lost[order]))
        sets.append(left)
        scores.append(score)
        batch = int(like_the_highest(-worth, paired=not plan.reruns).sum())
        largest = len(left) - 1 if plan.reruns else int(len(left) * LARGEST_BATCH)
        left = left[: -max(1, min(batch, largest))]
    replicates = np.array(scores)
    if plan.reruns:
        chosen = int(np.flatnonzero(like_the_highest(replicates))[-1])
    else:
        chosen = intervals.simplest_good(replicates)
    return Elimination(sets, replicates, chosen, ranked[chosen])


def _span(features: int) -> int:
    return round(100 * log(features + 1))


def select(table: Floats, folds: Folds, plan: Plan, progress: Progress | None = None) -> Selection:
    outer = folds.at_most(FOLDS)
    nested = len(folds.groups) > 2
    steps = Steps(1 + nested * outer.count, progress)
    whole = eliminate(table, folds, plan, steps.part())
    if not nested:
        return Selection(whole)
    resampled = np.zeros((outer.count, table.shape[1]), np.bool_)
    with_all, with_selected = np.empty_like(folds.truth), np.empty_like(folds.truth)
    for kept, test in zip(resampled, outer.tests(), strict=True):
        inner = folds.within(~test, FOLDS)
        kept[eliminate(table[~test], inner, plan, steps.part()).selected] = True
        for predicted, part in ((with_all, table), (with_selected, table[:, kept])):
            forest = Forest(plan.trees, plan.seed).fit(part[~test], inner.truth)
            predicted[test] = forest.predict(part[test])
    return Selection(whole, Repeats(resampled, with_all, with_selected))
