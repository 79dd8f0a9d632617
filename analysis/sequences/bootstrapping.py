"""Adapting action models to takes of which only the order is known (Bernhardt 6.2.3)."""

from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher

import numpy as np

from analysis.sequences.actions import Examples, Repertoire, learn
from analysis.sequences.hmm import STATES
from analysis.sequences.observations import RATE, Floats
from analysis.sequences.parsing import agreement, cut_out, parse

_MOST_ROUNDS = 5


def bootstrap(
    examples: Examples,
    takes: Sequence[Floats],
    order: Sequence[str],
    either_hand: Collection[str] = (),
    tick: Callable[[], None] = lambda: None,
) -> tuple[Repertoire, list[float]]:
    """The best round's models, and each round's `fidelity`, from before the first.

    A round cuts every second take by the order, and learns from those cuts and the examples. The
    other takes judge it, and the first round that does no better there is the last, and is dropped.
    """
    takes = [seen for seen in takes if len(seen) >= max(STATES) * len(order)]
    best, teaching, judging = learn(examples, either_hand), takes[::2], takes[1::2]
    if not judging:
        return best, []
    scores = [fidelity(best, judging, order)]
    for _ in range(_MOST_ROUNDS):
        tick()
        more = {name: list(each) for name, each in examples.items()}
        for seen in teaching:
            for name, found in cut_out(seen, parse(best, seen, order)).items():
                more.setdefault(name, []).extend(found)
        models = learn(more, either_hand)
        scores.append(fidelity(models, judging, order))
        if scores[-1] <= scores[-2]:
            break
        best = models
    return best, scores


def fidelity(models: Repertoire, takes: Sequence[Floats], order: Sequence[str]) -> float:
    """How nearly the models find, unaided, the order and the cuts that it gives: 0 to 1."""
    scores = []
    for seen in takes:
        free = parse(models, seen)
        labels = [span.label for span in free]
        scores.append(SequenceMatcher(None, labels, order, autojunk=False).ratio())
        scores.append(agreement(free, parse(models, seen, order), len(seen) / RATE))
    return float(np.mean(scores))
