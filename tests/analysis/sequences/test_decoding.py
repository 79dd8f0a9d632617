"""The dynamic programmes, against brute force and against other people's."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from dtaidistance import dtw_ndim
from scipy.spatial.distance import cdist

from analysis.sequences import hmm, levels
from analysis.sequences.alignment import dtw
from benchmarks.sequences import hmmlearn_twin

seeds = pytest.mark.parametrize("seed", range(6))


def best_path(emissions, chain):
    frames, states = emissions.shape

    def score(path):
        steps = (
            chain.stay[a] if a == b else chain.move[a] if b == (a + 1) % states else -np.inf
            for a, b in pairwise(path)
        )
        ends = chain.start[path[0]] + chain.end[path[-1]]
        return ends + sum(steps) + emissions[range(frames), path].sum()

    return max((score(path), path) for path in product(range(states), repeat=frames))


@seeds
@pytest.mark.parametrize("cyclic", [False, True])
def test_viterbi_equals_brute_force(seed, cyclic):
    random = np.random.default_rng(seed)
    emissions, chain = 3 * random.normal(size=(6, 3)), hmm.chain(random.random(3), cyclic)
    (score, path), expected = hmm.viterbi(emissions, chain), best_path(emissions, chain)
    assert (score, tuple(path)) == (pytest.approx(expected[0]), expected[1])


def test_two_frames_cannot_cross_three_states():
    assert hmm.viterbi(np.zeros((2, 3)), hmm.chain(np.full(3, 0.5), False))[0] == -np.inf


@seeds
def test_decoding_equals_hmmlearn(seed):
    random = np.random.default_rng(seed)
    means, variances = random.normal(size=(5, 3)), random.uniform(0.5, 2, (5, 3))
    model = hmm.Hmm(means, variances, hmm.chain(random.random(5), True), True)
    seen = random.normal(size=(200, 3))
    (score, path), expected = model.decode(seen), hmmlearn_twin(model).decode(seen)
    assert (score, path.tolist()) == (pytest.approx(expected[0]), expected[1].tolist())


@seeds
def test_level_building_equals_brute_force(seed):
    random, frames = np.random.default_rng(seed), 7
    candidates = [
        levels.Candidate(
            3 * random.normal(size=(frames, states)),
            hmm.chain(random.random(states), cyclic),
            random.normal(size=longest),
        )
        for states, cyclic, longest in ((2, False, 5), (3, True, 3))
    ]
    follows = np.where(random.random((3, 3)) < 0.3, -np.inf, random.normal(size=(3, 3)))
    first, last = random.normal(size=(2, 3))
    grammar = levels.Grammar(np.array([0, 1, 0]), first, follows, last)
    worth = {
        (a, b, node): best_path(own.emissions[a:b], own.chain)[0] + own.durations[b - a - 1]
        for node, own in enumerate(candidates[at] for at in grammar.candidate)
        for a, b in combinations(range(frames + 1), 2)
        if b - a <= len(own.durations)
    }
    options = []
    for count in range(frames):
        for cuts in combinations(range(1, frames), count):
            for nodes in product(range(3), repeat=count + 1):
                pieces = [(*e, n) for e, n in zip(pairwise([0, *cuts, frames]), nodes, strict=True)]
                links = first[nodes[0]] + last[nodes[-1]] + sum(follows[p] for p in pairwise(nodes))
                options.append((links + sum(worth.get(p, -np.inf) for p in pieces), pieces))
    (score, pieces), expected = levels.build(candidates, grammar), max(options)
    assert (score, pieces) == (pytest.approx(expected[0]), expected[1])


def warps(i, j):
    if i == j == 0:
        yield [(0, 0)]
    elif i >= 0 and j >= 0:
        for before in ((i - 1, j - 1), (i - 1, j), (i, j - 1)):
            yield from ([*path, (i, j)] for path in warps(*before))


@seeds
def test_dtw_equals_brute_force(seed):
    costs = np.random.default_rng(seed).random((5, 6))
    expected = min((sum(costs[step] for step in path), path) for path in warps(4, 5))
    total, path = dtw(costs)
    assert (total, list(map(tuple, path))) == (pytest.approx(expected[0]), expected[1])


@seeds
def test_dtw_equals_dtaidistance(seed):
    one, other = np.split(np.random.default_rng(seed).normal(size=(50, 3)), [20])
    total, path = dtw(cdist(one, other, "sqeuclidean"))
    assert np.sqrt(total) == pytest.approx(dtw_ndim.distance(one, other))
    assert list(map(tuple, path)) == dtw_ndim.warping_path(one, other)
