"""The loops of a forest: growing a tree on quantile bins, and sending clips down it.

A tree is one row a node. A clip goes left where `(bin + SHIFT) % 256 <= THRESHOLD`, so a shift of
one moves `MISSING` from the last place to the first. The right child follows the left one.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from corpus.motion.compiling import compiled

Bins = NDArray[np.uint8]
Tree = NDArray[np.int32]
Indices = NDArray[np.int64]

MISSING = 255
FEATURE, THRESHOLD, SHIFT, LEFT = range(4)  # in a leaf, FEATURE is -1 and THRESHOLD the class
MODULUS, MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator
# A growing tree holds a clip's row, class and draws in one integer, and so looks neither up.
ROW, CLASS, CLASS_AT, DRAWS_AT = 2**24 - 1, 2**16 - 1, 24, 40
SCATTERED = 32  # a node with less than one clip in so many reads them by row, not by column


def laid_out(bins: Bins) -> Bins:
    """(clips, features) twice over, by column and then by row: (2, cells)."""
    return np.stack([bins.T.ravel(), bins.ravel()])


def grow(layouts: Bins, truth: Indices, bag: Indices, classes: int, tried: int, seed: int) -> Tree:
    """A full tree by Gini impurity. `layouts` is from `laid_out`; `bag` counts each clip's draws.

    Each node takes the best of `tried` features, drawn from those that vary in it.
    """
    rows = np.flatnonzero(bag)
    rows |= truth[rows] << CLASS_AT | bag[rows] << DRAWS_AT
    tree = np.zeros((2 * len(rows), 4), np.int32)
    spans = np.empty((len(tree), 2), np.int64)
    spans[0] = 0, len(rows)
    by_class, by_row = np.zeros((4, classes), np.int64), np.empty((4, len(rows)), np.int64)
    histogram, occupied = np.zeros((256, classes), np.int64), np.zeros(4, np.int64)
    scratch = (
        np.arange(layouts.shape[1] // len(bag)),
        spans,
        by_class,
        by_row,
        histogram,
        occupied,
    )
    return tree[: _grow(layouts.ravel(), len(bag), rows, tried, seed, tree, *scratch)].copy()


@compiled
def _grow(
    cells: Bins,
    clips: int,
    rows: Indices,
    tried: int,
    state: int,
    tree: Tree,
    order: Indices,
    spans: Indices,
    by_class: Indices,
    by_row: Indices,
    histogram: Indices,
    occupied: Indices,
) -> int:
    """Scratch arrays come from the caller, since allocating here would double the compile time."""
    slot_of, present, total, left = by_class[0], by_class[1], by_class[2], by_class[3]
    slots, weights, places, spill = by_row[0], by_row[1], by_row[2], by_row[3]
    node, nodes = -1, 1
    while node + 1 < nodes:
        node += 1
        start, stop = spans[node, 0], spans[node, 1]
        # Deep nodes hold few classes, so those present are numbered anew.
        for each in range(len(slot_of)):
            slot_of[each] = -1
        kinds = size = 0
        few = (stop - start) * SCATTERED < clips
        first, down, across = (len(cells) // 2, len(order), 1) if few else (0, 1, clips)
        for at in range(start, stop):
            kind, weight = rows[at] >> CLASS_AT & CLASS, rows[at] >> DRAWS_AT
            if slot_of[kind] < 0:
                slot_of[kind], present[kinds], total[kinds] = kinds, kind, 0
                kinds += 1
            slots[at], weights[at] = slot_of[kind], weight
            places[at] = first + down * (rows[at] & ROW)
            total[slots[at]] += weight
            size += weight

        best, feature, threshold, shift = -1.0, -1, 0, 0
        drawn = varying = 0
        while kinds > 1 and varying < tried and drawn < len(order):
            state = state * MULTIPLIER % MODULUS
            pick = drawn + (state * (len(order) - drawn) >> 31)
            candidate = order[pick]
            order[pick], order[drawn] = order[drawn], candidate
            drawn += 1
            varies = False
            for turn in range(2):
                for at in range(start, stop):
                    code = (cells[np.uint64(places[at] + across * candidate)] + turn) & 255
                    histogram[code, np.uint64(slots[at])] += weights[at]
                    occupied[code >> 6] |= 1 << (code & 63)
                for slot in range(kinds):
                    left[slot] = 0
                on_left, previous, purity = 0, -1, -1.0
                complete = turn == 0 and occupied[3] >= 0  # the sign bit stands for MISSING
                for word in range(4):
                    bits, occupied[word] = occupied[word], 0
                    while bits:
                        code = 64 * word + trailing_zeros(bits)
                        bits ^= 1 << (code & 63)
                        if purity > best:
                            # Where training met no missing value, one joins the larger side.
                            shift = 1 if complete and 2 * on_left > size else turn
                            threshold = (previous + code - 1) // 2 + shift - turn
                            if turn == 0 and code == MISSING:
                                threshold = MISSING - 1
                            elif turn == 1 and previous == 0:
                                threshold = 0
                            best, feature = purity, candidate
                        varies |= previous >= 0
                        left_squares = right_squares = 0
                        for slot in range(kinds):
                            on_left += histogram[code, slot]
                            left[slot] += histogram[code, slot]
                            histogram[code, slot] = 0
                            left_squares += left[slot] * left[slot]
                            right_squares += (total[slot] - left[slot]) * (total[slot] - left[slot])
                        on_right, previous = size - on_left, code
                        if on_right:
                            purity = (left_squares * on_right + right_squares * on_left) / (
                                on_left * on_right
                            )
                if complete:
                    break
            varying += varies

        tree[node, FEATURE] = feature
        if feature < 0:
            commonest = 0
            for slot in range(kinds):
                if total[slot] > total[commonest]:
                    commonest = slot
            tree[node, THRESHOLD] = present[commonest]
            continue
        middle, spilt = start, 0
        for at in range(start, stop):
            row = rows[at]
            goes_left = (cells[places[at] + across * feature] + shift) & 255 <= threshold
            rows[middle] = spill[spilt] = row
            middle += goes_left
            spilt += 1 - goes_left
        for at in range(spilt):
            rows[middle + at] = spill[at]
        tree[node, THRESHOLD], tree[node, SHIFT], tree[node, LEFT] = threshold, shift, nodes
        spans[nodes, 0], spans[nodes, 1] = start, middle
        spans[nodes + 1, 0], spans[nodes + 1, 1] = middle, stop
        nodes += 2
    return nodes


@compiled
def _child(tree: Tree, node: int, code: int) -> int:
    child: int = tree[node, LEFT] + ((code + tree[node, SHIFT]) & 255 > tree[node, THRESHOLD])
    return child


@compiled
def vote(tree: Tree, bins: Bins, rows: Indices, votes: Indices) -> None:
    """Add the tree's vote on each of `rows` to `votes`, which is (clips, classes)."""
    for row in rows:
        node = row * 0  # a literal would have `_child` compiled twice
        while tree[node, FEATURE] >= 0:
            node = _child(tree, node, bins[row, tree[node, FEATURE]])
        votes[row, tree[node, THRESHOLD]] += 1


@compiled
def reroute(
    tree: Tree,
    bins: Bins,
    rows: Indices,
    donors: Indices,
    truth: Indices,
    cells: Indices,
    lost: Indices,
) -> None:
    """Add to `lost[cell, feature]` the hits lost when a row takes that feature from its donor.

    Only a feature on the row's own path can change its fate, and only from the first node at
    which the donor's value turns the other way.
    """
    parted = np.full(bins.shape[1], -1, np.int64)
    features, forks = np.full(bins.shape[1], -1, np.int64), np.full(bins.shape[1], -1, np.int64)
    for at in range(len(rows)):
        row, donor = rows[at], donors[at]
        node, count = row * 0, 0
        while tree[node, FEATURE] >= 0:
            feature = tree[node, FEATURE]
            other = _child(tree, node, bins[donor, feature])
            node = _child(tree, node, bins[row, feature])
            if other != node and parted[feature] != at:
                parted[feature], features[count], forks[count] = at, feature, other
                count += 1
        hit = tree[node, THRESHOLD] == truth[row]
        for fork in range(count):
            node, swapped = forks[fork], features[fork]
            while tree[node, FEATURE] >= 0:
                feature = tree[node, FEATURE]
                node = _child(tree, node, bins[donor if feature == swapped else row, feature])
            lost[cells[row], swapped] += hit - (tree[node, THRESHOLD] == truth[row])
