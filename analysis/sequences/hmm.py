"""Left-to-right and cyclic hidden Markov models with Gaussian states (Bernhardt 4.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.sequences.observations import Floats, resampled
from corpus.motion.compiling import compiled

Indices = NDArray[np.intp]

STATES = (5, 8, 12, 18)
_ROUNDS = 4
# Observations come in standard deviations within an action. A stranger differs from those
# whom a state has seen, so no state may be much surer than this.
_FLOOR = 0.6
_STEADY = 0.5  # variance between the fifths of an action, below which it counts as cyclic


class Chain(NamedTuple):
    """Log probabilities by state. `move` leads to the next one, and from the last to the first."""

    start: Floats
    stay: Floats
    move: Floats
    end: Floats


@dataclass(frozen=True, eq=False)
class Hmm:
    means: Floats  # (states, variables)
    variances: Floats
    chain: Chain
    cyclic: bool

    def emissions(self, seen: Floats) -> Floats:
        """(frames, states): log densities."""
        precision = 1 / self.variances
        constant = (np.log(2 * np.pi * self.variances) + self.means**2 * precision).sum(axis=1)
        return np.asarray(
            seen @ (self.means * precision).T - (seen**2 @ precision.T + constant) / 2
        )

    def decode(self, seen: Floats) -> tuple[float, Indices]:
        return viterbi(self.emissions(seen), self.chain)


def chain(staying: Floats, cyclic: bool) -> Chain:
    start, end, move = np.zeros(len(staying)), np.zeros(len(staying)), np.log1p(-staying)
    if cyclic:
        start -= np.log(len(staying))
    else:
        start[1:] = end[:-1] = move[-1] = -np.inf
    return Chain(start, np.log(staying), move, end)


def viterbi(emissions: Floats, links: Chain) -> tuple[float, Indices]:
    """The likeliest path and its log likelihood, which is -inf if no path is that short."""
    path = np.empty(len(emissions), np.intp)
    moved = np.empty(emissions.shape, np.bool_)
    scores = np.empty(emissions.shape[1])
    return _viterbi(np.ascontiguousarray(emissions), *links, scores, moved, path), path


@compiled
def _viterbi(
    emissions: Floats,
    start: Floats,
    stay: Floats,
    move: Floats,
    end: Floats,
    scores: Floats,
    moved: NDArray[np.bool_],
    path: Indices,
) -> float:
    frames, states = emissions.shape
    for state in range(states):
        scores[state] = start[state] + emissions[0, state]
    for frame in range(1, frames):
        arriving = scores[states - 1] + move[states - 1]
        for state in range(states):
            staying, leaving = scores[state] + stay[state], scores[state] + move[state]
            moved[frame, state] = arriving > staying
            scores[state] = max(arriving, staying) + emissions[frame, state]
            arriving = leaving
    best, at = -np.inf, 0
    for state in range(states):
        if scores[state] + end[state] > best:
            best, at = scores[state] + end[state], state
    for frame in range(frames - 1, -1, -1):
        path[frame] = at
        if frame and moved[frame, at]:
            at = (at or states) - 1
    return best


def long_enough(seen: Floats) -> Floats:
    """Stretched, if it could not otherwise pass through every state."""
    return seen if len(seen) >= max(STATES) else resampled(seen, max(STATES))


def estimate(frames: Floats, path: Indices, states: int, cyclic: bool) -> Hmm:
    member = np.eye(states)[path]
    # One more frame, the mean of all, keeps a state that nothing visits defined.
    counts = member.sum(axis=0) + 1
    means = (member.T @ frames + frames.mean(axis=0)) / counts[:, None]
    squares = (frames - means[path]) ** 2
    variances = (member.T @ squares / counts[:, None] + squares.mean(axis=0)) / 2 + _FLOOR
    stays = np.bincount(path[1:][path[1:] == path[:-1]], minlength=states)
    return Hmm(means, variances, chain((stays + 1) / (counts + 1), cyclic), cyclic)


def train(takes: Sequence[Floats], states: int, cyclic: bool) -> Hmm:
    """Viterbi training, from equal shares of each take or of the cycle."""
    frames = np.concatenate(takes)
    if cyclic:
        path = (_phase(takes) * states).astype(np.intp) % states
    else:
        path = np.concatenate([np.arange(len(take)) * states // len(take) for take in takes])
    for _ in range(_ROUNDS):
        model = estimate(frames, path, states, cyclic)
        path = np.concatenate([model.decode(take)[1] for take in takes])
    return estimate(frames, path, states, cyclic)


def _phase(takes: Sequence[Floats]) -> Floats:
    """From 0 to 1: the angle between the first principal component and its rate of change."""
    centred = [take - take.mean(axis=0) for take in takes]
    stacked = np.concatenate(centred)
    axis = np.linalg.eigh(stacked.T @ stacked).eigenvectors[:, -1]
    place, change = stacked @ axis, np.concatenate([np.gradient(take @ axis) for take in centred])
    return np.asarray(np.arctan2(place * change.std(), change * place.std()) / (2 * np.pi) % 1)


def choose(takes: Sequence[Floats], most: int) -> Hmm:
    """With the state count, up to `most`, under which half the takes best predict the rest.

    An action is cyclic if its takes look alike from beginning to end.
    """
    parts = zip(*(np.array_split(take, 5) for take in takes), strict=True)
    course = np.var([np.concatenate(part).mean(axis=0) for part in parts], axis=0)
    cyclic, half = bool(course.sum() < _STEADY), len(takes) // 2
    counts = [states for states in STATES if states <= most] or [max(most, 2)]
    if not half:
        return train(takes, counts[:2][-1], cyclic)

    def fit(states: int) -> float:
        splits = (takes[:half], takes[half:]), (takes[half:], takes[:half])
        models = [(train(known, states, cyclic), unseen) for known, unseen in splits]
        return sum(model.decode(take)[0] for model, unseen in models for take in unseen)

    return train(takes, max(counts, key=fit), cyclic)
