"""Level building: the best cut of a take into models' segments (Bernhardt 6.2.2).

The thesis adds the duration prior once a level's best path is known, which can miss the best cut.
Here every model keeps one path for each possible duration, so the result is exact. Levels are
nodes of a graph: an unknown count is a loop in it, and costs no more than one level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.sequences.hmm import Chain, Indices
from analysis.sequences.observations import Floats
from corpus.motion.compiling import compiled
from labs.errors import InputError

MOST_NODES, MOST_CELLS = 500, 40_000_000  # cells are nodes times frames, of 20 bytes each


class Candidate(NamedTuple):
    emissions: Floats  # (frames, states)
    chain: Chain
    durations: Floats  # the log prior of lasting 1, 2, ... frames; none lasts longer


@dataclass(frozen=True)
class Grammar:
    """Log weights of nodes, each of which stands for a candidate."""

    candidate: Indices
    first: Floats
    follows: Floats  # (from, to)
    last: Floats


class Piece(NamedTuple):
    start: int
    stop: int
    node: int


def check_size(nodes: int, frames: int) -> None:
    if nodes > MOST_NODES or nodes * frames > MOST_CELLS:
        raise InputError("that is too many actions to prescribe for one take: leave them open")


def build(candidates: Sequence[Candidate], grammar: Grammar) -> tuple[float, list[Piece]]:
    """The best score and its pieces, or -inf and none if the grammar cannot fit the take."""
    emissions = np.hstack([each.emissions for each in candidates])
    frames, nodes = len(emissions), len(grammar.candidate)
    sizes = np.array([len(each.durations) for each in candidates])
    durations = np.full((len(candidates), sizes.max()), -np.inf)
    for row, each in zip(durations, candidates, strict=True):
        row[: len(each.durations)] = each.durations
    best, lasted = np.empty((frames, nodes)), np.empty((frames, nodes), np.int32)
    entries = np.full((nodes, frames + sizes.max()), -np.inf)
    entries[:, frames - 1] = grammar.first
    _build(
        emissions,
        np.hstack([np.array(each.chain) for each in candidates]),
        np.cumsum([0, *(each.emissions.shape[1] for each in candidates)]),
        durations,
        sizes,
        grammar.candidate,
        grammar.follows,
        np.full((2, emissions.shape[1], sizes.max()), -np.inf),
        np.empty_like(durations),
        entries,
        best,
        lasted,
    )
    ends = best[-1] + grammar.last
    node, stop, pieces = int(ends.argmax()), frames, []
    while stop and np.isfinite(ends.max()):
        start = stop - int(lasted[stop - 1, node])
        pieces.append(Piece(start, stop, node))
        node, stop = int((best[start - 1] + grammar.follows[:, node]).argmax()), start
    return float(ends.max()), pieces[::-1]


@compiled
def _build(
    emissions: Floats,
    links: Floats,  # the chains' four rows, side by side
    offsets: Indices,  # of each candidate's states
    durations: Floats,
    sizes: Indices,
    candidate: Indices,
    follows: Floats,
    paths: Floats,  # (this frame or the last, state, age)
    exits: Floats,  # (candidate, age)
    entries: Floats,  # (node, frames left): backwards, so that age runs forwards through it
    best: Floats,
    lasted: NDArray[np.int32],
) -> None:
    frames, nodes = best.shape
    for frame in range(frames):
        now, left = frame % 2, frames - 1 - frame
        for model in range(len(sizes)):
            ages, leaving = sizes[model], exits[model]
            for age in range(ages):
                leaving[age] = -np.inf
            for state in range(offsets[model], offsets[model + 1]):
                before = state - 1
                if state == offsets[model]:
                    before = offsets[model + 1] - 1
                new, same, other = paths[now, state], paths[1 - now, state], paths[1 - now, before]
                stay, move, seen = links[1, state], links[2, before], emissions[frame, state]
                new[0] = links[0, state] + seen
                for age in range(ages - 1):
                    staying, arriving = same[age] + stay, other[age] + move
                    new[age + 1] = max(staying, arriving) + seen
                end = links[3, state]
                if end > -np.inf:
                    for age in range(ages):
                        score = new[age] + end + durations[model, age]
                        leaving[age] = max(score, leaving[age])
        for node in range(nodes):
            model, top, length = candidate[node], -np.inf, 1
            for age in range(sizes[model]):
                score = exits[model, age] + entries[node, left + age]
                if score > top:
                    top, length = score, age + 1
            best[frame, node], lasted[frame, node] = top, length
            if left and top > -np.inf:
                for to in range(nodes):
                    if top + follows[node, to] > entries[to, left - 1]:
                        entries[to, left - 1] = top + follows[node, to]
