"""Takes of one action aligned into a master description, which carries phases (Bernhardt 4.3.2).

The thesis merges takes pairwise, so its master grows with their number. Here each take is aligned
to the mean of the last round, and the master keeps one length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from analysis.sequences.hmm import Indices
from analysis.sequences.observations import Floats, resampled
from corpus.motion.compiling import compiled

LENGTH = 100  # steps of a master: a phase begins at a whole percentage
_ROUNDS, _LEAST_SPREAD = 4, 0.1


def dtw(costs: Floats) -> tuple[float, Indices]:
    """The least total of `costs` from corner to corner, and its (steps, 2) path."""
    totals = np.full((len(costs) + 1, costs.shape[1] + 1), np.inf)
    totals[0, 0], totals[1:, 1:] = 0, costs
    path = np.empty((sum(costs.shape), 2), np.intp)
    steps = _warp(totals, path)
    return float(totals[-1, -1]), path[:steps][::-1]


@compiled
def _warp(totals: Floats, path: Indices) -> int:
    for i in range(1, totals.shape[0]):
        for j in range(1, totals.shape[1]):
            totals[i, j] += min(totals[i - 1, j - 1], min(totals[i - 1, j], totals[i, j - 1]))
    i, j, steps = totals.shape[0] - 1, totals.shape[1] - 1, 0
    while i and j:
        path[steps, 0], path[steps, 1] = i - 1, j - 1
        steps += 1
        both, down, across = totals[i - 1, j - 1], totals[i - 1, j], totals[i, j - 1]
        if both <= down and both <= across:
            i, j = i - 1, j - 1
        elif down <= across:
            i -= 1
        else:
            j -= 1
    return steps


@dataclass(frozen=True, eq=False)
class Master:
    mean: Floats  # (LENGTH, variables), about each take's own mean
    spread: Floats  # (variables,), for the distance of equation 4.13

    def warp(self, seen: Floats) -> Floats:
        """For each of the master's steps, the share of the take that has passed by then."""
        even = resampled(seen - seen.mean(axis=0), LENGTH)
        step, frame = dtw(cdist(self.mean / self.spread, even / self.spread))[1].T
        return np.asarray(np.bincount(step, frame) / np.bincount(step) / (LENGTH - 1))


def warped(values: Floats, warp: Floats) -> Floats:
    """A take's frames at the master's steps."""
    return np.asarray(values[np.rint(warp * (len(values) - 1)).astype(int)])


def align(takes: Sequence[Floats]) -> Master:
    even = np.array([resampled(take - take.mean(axis=0), LENGTH) for take in takes])
    spread = np.maximum(even.std(axis=(0, 1)), _LEAST_SPREAD)
    # From the most usual take: a plain mean would have blurred the knocks away already.
    usual = (((even - even.mean(axis=0)) / spread) ** 2).sum(axis=(1, 2)).argmin()
    master = Master(even[usual], spread)
    for _ in range(_ROUNDS):
        master = Master(np.mean([warped(each, master.warp(each)) for each in even], axis=0), spread)
    return master


def carried(warp: Sequence[float] | Floats, starts: Sequence[int]) -> list[float]:
    """The edges, as shares of a take, of phases that begin at these steps of the master."""
    return [*(float(warp[step]) if step else 0.0 for step in starts), 1.0]
