"""A decision tree, pruned in Fourati's three steps (11.2.4) and read as rules."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from analysis.learning import importance, intervals
from analysis.learning.scoring import Floats, Folds, Mask, Progress, Steps
from analysis.learning.trees import Indices

FOLDS = 6
FEATURES = 20  # the most important ones, since a single tree is easily misled
MOST_RULES = 4  # for each class, on average: more could not be read
# The prices of a leaf, in balanced error, that give the pruning levels (equation 11.1).
PRICES = np.geomspace(1e-4, 0.5, 48)


@dataclass(frozen=True, eq=False)
class Tree:
    """A full CART tree in which every class weighs alike, and the nodes that still split."""

    grown: DecisionTreeClassifier
    medians: Floats  # stand in for unknown values
    mass: Floats  # (nodes, classes), which at the root sums to one
    splits: Mask

    @classmethod
    def grow(cls, table: Floats, truth: Indices, seed: int) -> Self:
        medians = pd.DataFrame(table).median().fillna(0).to_numpy()
        grown = DecisionTreeClassifier(class_weight="balanced", random_state=seed)
        nodes = grown.fit(np.where(np.isnan(table), medians, table), truth).tree_
        weight = nodes.weighted_n_node_samples
        mass = nodes.value[:, 0] * weight[:, None] / weight[0]
        return cls(grown, medians, mass, nodes.children_left >= 0)

    def _families(self) -> list[tuple[int, int, int]]:
        """Each node of the full tree that has children, with them. Parents come first."""
        left, right = self.grown.tree_.children_left, self.grown.tree_.children_right
        return [(node, left[node], right[node]) for node in np.flatnonzero(left >= 0).tolist()]

    def levels(self, prices: Floats = PRICES) -> Mask:
        """(nodes, prices): the nodes that split in the cheapest subtree at each price."""
        cost = (self.mass.sum(axis=1) - self.mass.max(axis=1))[:, None] + prices
        splits = np.zeros(cost.shape, np.bool_)
        for node, left, right in reversed(self._families()):
            if self.splits[node]:
                below = cost[left] + cost[right]
                splits[node], cost[node] = below < cost[node], np.minimum(below, cost[node])
        return splits

    def ends(self, splits: Mask) -> Indices:
        """(nodes, prunings): where a clip that is bound for a node stops."""
        ends, going = np.zeros(splits.shape, np.int64), splits.copy()
        for node, *children in self._families():
            for child in children:
                ends[child] = np.where(going[node], child, ends[node])
                going[child] &= going[node]
        return ends

    def pruned(self, price: float) -> Self:
        return replace(self, splits=self.levels(np.array([price]))[:, 0])

    @property
    def leaves(self) -> Indices:
        return np.unique(self.ends(self.splits[:, None])[self.grown.tree_.children_left < 0])

    def without_weak_leaves(self) -> Self:
        """Merge two sister leaves if either is impure, or small for its class (11.2.1)."""
        leaves, splits = self.leaves, self.splits.copy()
        main, mass = self.mass[leaves].argmax(axis=1), self.mass[leaves].max(axis=1)
        impure = mass < self.mass[leaves].sum(axis=1) / 2
        # The thesis compares with the whole class, which would make every only leaf weak.
        small = mass < np.bincount(main, mass)[main] / np.bincount(main)[main] - 1e-12
        weak = set(leaves[impure | small].tolist())
        for node, left, right in self._families():
            if not (self.splits[left] or self.splits[right]) and weak & {left, right}:
                splits[node] = False
        return replace(self, splits=splits)

    def reached(self, table: Floats, splits: Mask) -> Indices:
        """(clips, prunings): each clip's leaf."""
        bound = self.grown.apply(np.where(np.isnan(table), self.medians, table))
        reached: Indices = self.ends(splits)[bound]
        return reached

    def predict(self, table: Floats, splits: Mask) -> Indices:
        predicted: Indices = self.grown.classes_[self.mass.argmax(1)][self.reached(table, splits)]
        return predicted


@dataclass(frozen=True)
class Rule:
    bounds: dict[int, tuple[float, float]]  # feature: above the first, and at most the second
    label: int
    clips: int  # that meet the conditions
    right: int
    groups: int  # that the right ones come from


@dataclass(frozen=True, eq=False)
class Rules:
    rules: list[Rule]
    leaves: list[int]  # of the full tree, and after each step
    # (4, clips): by the same trees, built without the clip's group. None with only two groups.
    predicted: Indices | None


def _stages(table: Floats, folds: Folds, trees: int, seed: int) -> tuple[Indices, list[Tree]]:
    """The features used, and the full tree followed by its three prunings."""
    worth = importance.on_unseen(table, folds, trees, seed).overall
    features = np.argsort(-worth, kind="stable")[:FEATURES]
    table, tests = table[:, features], list(folds.tests())
    # The last tree has all the clips; the others stand in for it in cross-validation.
    grown = [Tree.grow(table[~test], folds.truth[~test], seed) for test in tests]
    grown.append(Tree.grow(table, folds.truth, seed))

    def simplest(candidates: list[Mask]) -> int:
        predicted = np.empty((len(table), candidates[0].shape[1]), np.int64)
        for tree, test, splits in zip(grown, tests, candidates, strict=False):
            predicted[test] = tree.predict(table[test], splits)
        hits = np.array([folds.by_cell(column == folds.truth) for column in predicted.T])
        return intervals.simplest_good(intervals.pseudo_values(hits, folds.by_cell()))

    def by_level(family: list[Tree], most: float = np.inf) -> list[Tree]:
        whole = family[-1]
        ends = whole.ends(whole.levels())[whole.grown.tree_.children_left < 0]
        prices = PRICES[[len(np.unique(level)) <= most for level in ends.T]]
        price = prices[simplest([tree.levels(prices) for tree in family])]
        return [tree.pruned(price) for tree in family]

    first = by_level(grown)
    lighter = [tree.without_weak_leaves() for tree in first]
    both = [np.column_stack([a.splits, b.splits]) for a, b in zip(first, lighter, strict=True)]
    second = lighter if simplest(both) else first
    third = by_level(second, MOST_RULES * len(folds.classes))
    return features, [family[-1] for family in (grown, first, second, third)]


def _read(tree: Tree, table: Floats, folds: Folds, features: Indices) -> list[Rule]:
    nodes, rules = tree.grown.tree_, []
    reached = tree.reached(table[:, features], tree.splits[:, None])[:, 0]

    def descend(node: int, bounds: dict[int, tuple[float, float]]) -> None:
        if tree.splits[node]:
            feature, cut = int(features[nodes.feature[node]]), float(nodes.threshold[node])
            low, high = bounds.get(feature, (-np.inf, np.inf))
            descend(nodes.children_left[node], {**bounds, feature: (low, cut)})
            descend(nodes.children_right[node], {**bounds, feature: (cut, high)})
            return
        label = int(tree.grown.classes_[tree.mass[node].argmax()])
        right = (reached == node) & (folds.truth == label)
        counts = int((reached == node).sum()), int(right.sum()), len(set(folds.group[right]))
        rules.append(Rule(bounds, label, *counts))

    descend(0, {})
    return sorted(rules, key=lambda rule: (rule.label, -rule.right))


def find_rules(
    table: Floats, folds: Folds, trees: int, seed: int, progress: Progress | None = None
) -> Rules:
    """`trees` is the size of the forests that pick the features."""
    outer, predicted = folds.at_most(FOLDS), None
    steps = Steps(outer.count + 1, progress)
    features, stages = _stages(table, outer, trees, seed)
    rules, leaves = _read(stages[-1], table, folds, features), [len(t.leaves) for t in stages]
    if len(folds.groups) > 2:
        predicted = np.empty((len(stages), len(table)), np.int64)
        for test in outer.tests():
            steps.advance()
            features, stages = _stages(table[~test], folds.within(~test, FOLDS), trees, seed)
            splits = np.column_stack([tree.splits for tree in stages])
            predicted[:, test] = stages[0].predict(table[test][:, features], splits).T
    return Rules(rules, leaves, predicted)
