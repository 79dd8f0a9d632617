"""A continuous take, cut into a repertoire's actions (Bernhardt 6.2)."""

from collections.abc import Sequence

import numpy as np

from analysis.sequences import hmm, levels
from analysis.sequences.actions import OTHER, ActionModel, Repertoire
from analysis.sequences.observations import RATE, Floats, fastest
from corpus.motion.segmentation import Span
from labs.errors import InputError

# Neighbouring frames are far from independent, so priors need weights to be heard beside them.
_DURATION = 30.0  # gamma of equation 6.10
_SWITCH = 80.0  # the cost of starting an action
# What "other" costs, without examples of it and with them: to start, for each frame, and more for
# each frame in which the body moves.
_OTHER = ((40.0, -2.0, 7.0), (5.0, 1.5, 0.0))
_USUAL = 1.0  # standard deviations within which the prior is flat, and pulls at no boundary
_MOVING = 0.1  # leg lengths a second
_LEAST_SPREAD = 0.25  # of the logarithm of durations
_SHORTEST_REST, _LONGEST_BOUT = 0.4, 5.0  # seconds


def parse(
    repertoire: Repertoire,
    seen: Floats,
    order: Sequence[str] = (),
    count: int | None = None,
    region: str = "",
) -> list[Span]:
    """The actions in turn; what lies between them is "other".

    `order` prescribes the actions, and `count` only how many there are. With a `region`, only its
    own actions are sought, so that the upper and the lower body can be read in parallel.
    """
    known = [action.name for action in repertoire.actions]
    if unknown := [name for name in order if name not in known]:
        raise InputError(f"no clip shows the action '{unknown[0]}'; there are: {', '.join(known)}")
    if count is not None and (count < 1 or (order and count != len(order))):
        raise InputError("the count of actions must be at least 1, and agree with their order")
    odds = repertoire.odds(seen, repertoire.others(seen))
    odds = [pair for pair in odds if region in ("", pair[0].region)]
    names = [OTHER, *(action.name for action, _ in odds)]
    endless = np.array([True, *(action.hmm.cyclic for action, _ in odds)])
    moving = np.minimum(fastest(seen) / _MOVING, 1)[:, None]
    pause, still, astir = _OTHER[repertoire.knows_rest]
    doubt = still + astir * moving
    rest = hmm.Chain(*np.zeros((4, 1)))
    candidates = [levels.Candidate(-doubt, rest, _bout(_SHORTEST_REST * RATE))]
    candidates += [levels.Candidate(own, a.hmm.chain, _durations(a)) for a, own in odds]
    levels.check_size(2 * (len(order) or count or 0), len(seen))
    steps = [[at for at, name in enumerate(names) if name == wanted] for wanted in order]
    steps = steps or [list(range(1, len(names)))] * (count or 0)
    grammar = _grammar(steps, endless, pause, len(seen))
    pieces = levels.build(candidates, grammar)[1]
    if steps and not pieces:
        raise InputError(f"the take is too short for {len(steps)} actions")
    joined: list[levels.Piece] = []
    for piece in pieces:
        if joined and joined[-1].node == piece.node and endless[grammar.candidate[piece.node]]:
            piece = piece._replace(start=joined.pop().start)
        joined.append(piece)
    spans = (Span(a / RATE, b / RATE, names[grammar.candidate[node]]) for a, b, node in joined)
    return [span for span in spans if span.label != OTHER]


def _bout(shortest: float) -> Floats:
    """For what may go on for ever: pieces of this length or up to twice it add up to any other."""
    frames = np.arange(1, 2 * round(shortest) + 2)
    return np.asarray(-_DURATION / 2 * (np.log(frames / shortest).clip(max=0) / _LEAST_SPREAD) ** 2)


def _durations(action: ActionModel) -> Floats:
    """Log-normal, since an action can take twice its usual time but not none."""
    logs = np.log(action.lengths)
    if action.hmm.cyclic:
        return _bout(min(float(np.exp(logs.mean())) * 0.7, _LONGEST_BOUT * RATE))
    spread = max(float(logs.std()), _LEAST_SPREAD)
    longest = max(min(np.exp(logs.mean() + 4 * spread), 2 * action.lengths.max()), 2 * RATE)
    away = np.abs(np.log(np.arange(1, longest + 1)) - logs.mean()) / spread
    away = (away - _USUAL).clip(0)
    return np.asarray(-_DURATION / 2 * away**2)


def _grammar(
    steps: list[list[int]], endless: np.ndarray, pause: float, frames: int
) -> levels.Grammar:
    """One level a step, with "other" allowed around each; without steps, anything in any order."""
    if steps:
        rows = [[0], *(row for step in steps for row in (step, [0]))]
        candidate = np.concatenate(rows)
        levels.check_size(len(candidate), frames)
        level = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        ahead = level - level[:, None]
        allowed = (ahead == 1) | ((ahead == 2) & (level % 2 == 1))
        first, last = level <= 1, level >= len(rows) - 2
    else:
        candidate = np.arange(len(endless))
        allowed = np.ones((len(endless),) * 2, bool)
        first = last = allowed[0]
    cost = np.where(candidate > 0, _SWITCH, pause)
    follows = np.where(allowed, -cost, -np.inf)
    again = np.flatnonzero(endless[candidate])
    follows[again, again] = 0
    return levels.Grammar(
        candidate, np.where(first, -cost, -np.inf), follows, np.where(last, 0, -np.inf)
    )


def frame_labels(spans: Sequence[Span], seconds: float, rate: float) -> np.ndarray:
    labels = np.full(round(seconds * rate), OTHER, object)
    for span in spans:
        labels[round(span.start * rate) : round(span.end * rate)] = span.label
    return labels


def agreement(one: Sequence[Span], other: Sequence[Span], seconds: float) -> float:
    """The share of frames, at 120 Hz, to which both give the same label (Bernhardt 6.2.4)."""
    return float(np.mean(frame_labels(one, seconds, 120) == frame_labels(other, seconds, 120)))


def cut_out(seen: Floats, spans: Sequence[Span]) -> dict[str, list[Floats]]:
    """A take's examples: those of its actions, and the gaps between them as "other"."""
    found: dict[str, list[Floats]] = {OTHER: []}
    done, end = 0, len(seen) / RATE
    for span in [*sorted(spans, key=lambda span: span.start), Span(end, end, "")]:
        start, stop = round(span.start * RATE), round(span.end * RATE)
        if len(seen[done:start]):
            found[OTHER].append(seen[done:start])
        if len(seen[start:stop]):
            found.setdefault(span.label, []).append(seen[start:stop])
        done = max(done, stop)
    return found
