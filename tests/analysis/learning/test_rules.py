from dataclasses import replace

import numpy as np
import pytest

from analysis.learning.rules import Tree, find_rules
from analysis.learning.scoring import Folds
from tests.analysis.learning.made_up import two_cues


def test_the_rules_that_made_the_data_are_found():
    table, folds = two_cues(noise=0.28)
    found = find_rules(table, folds, 20, 0)
    assert [rule.label for rule in found.rules] == [0, 1, 2, 3]
    assert found.leaves == sorted(found.leaves, reverse=True)
    assert found.leaves[0] > 4
    for rule in found.rules:
        assert sorted(rule.bounds) == [0, 1]
        met = np.all(
            [(table[:, f] > a) & (table[:, f] <= b) for f, (a, b) in rule.bounds.items()], 0
        )
        right = met & (folds.truth == rule.label)
        assert (rule.clips, rule.right, rule.groups) == (met.sum(), right.sum(), 6)
    assert np.mean(found.predicted[-1] == folds.truth) > 0.9


def test_the_last_step_leaves_no_more_rules_than_can_be_read():
    value = np.random.default_rng(0).uniform(0, 20, (600, 1))
    folds = Folds.of(np.where(value[:, 0] % 2 < 1, "even", "odd"), ["x", "y"] * 300)
    leaves = find_rules(value, folds, 3, 0).leaves
    assert leaves[-1] <= 8 < leaves[1]


@pytest.mark.parametrize("price", [0.01, 0.04, 0.08])
def test_a_level_is_the_cheapest_of_all_subtrees(price):
    table, folds = two_cues(actors=2, clips=16, noise=0.7)
    tree = Tree.grow(table, folds.truth, 0)
    nodes, risk = tree.grown.tree_, tree.mass.sum(axis=1) - tree.mass.max(axis=1)

    def costs(node):
        left, right = nodes.children_left[node], nodes.children_right[node]
        below = [a + b for a in costs(left) for b in costs(right)] if left >= 0 else []
        return [risk[node] + price, *below]

    assert (risk[tree.pruned(price).leaves] + price).sum() == pytest.approx(min(costs(0)))


def test_a_leaf_for_one_stray_clip_is_weak():
    truth = np.array([0] * 20 + [1] * 20 + [0])
    tree = Tree.grow(np.r_[np.arange(40.0), 99][:, None], truth, 0)
    assert (len(tree.leaves), len(tree.without_weak_leaves().leaves)) == (3, 2)


def test_a_held_out_actor_s_labels_do_not_shape_their_tree():
    table, folds = two_cues(actors=4, noise=0.5)
    table[::9, 0] = np.nan
    first = folds.group == 0
    other = replace(folds, truth=np.where(first, 3 - folds.truth, folds.truth))
    one, two = (find_rules(table, each, 10, 0).predicted[:, first] for each in (folds, other))
    assert np.array_equal(one, two)
