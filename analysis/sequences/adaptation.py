"""Emotion votes for one action's appearances in sequences, at four levels (Bernhardt 6.3)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.learning import bias
from analysis.learning.auto.scaling import Scaling
from analysis.learning.scoring import Floats, Folds
from analysis.learning.svm import Svm
from labs.errors import InputError

_FOLDS = 5


class Sample(NamedTuple):
    """Performances of one action, a row each."""

    table: Floats
    people: NDArray[Any]
    emotions: NDArray[np.intp]  # -1 where it is not known


def _without_bias(sample: Sample, known: Sample) -> Floats:
    """By the signatures in `known`. Whoever has too few clips there gets everybody's."""
    found = bias.signature(known.table).removed(sample.table)
    for person in np.unique(sample.people):
        own, theirs = sample.people == person, known.people == person
        # The signature of someone who showed one emotion only would be that emotion's.
        shown = np.unique(known.emotions[theirs])
        if theirs.sum() >= bias.FEWEST and (len(shown) > 1 or shown[0] < 0):
            found[own] = bias.signature(known.table[theirs]).removed(sample.table[own])
    return found


def _machine(table: Floats, sample: Sample, rows: NDArray[np.bool_]) -> Svm | None:
    if len(np.unique(sample.emotions[rows])) < 2 or not Scaling.usable(table[rows]).any():
        return None
    return Svm().fit(table[rows], sample.emotions[rows], sample.people[rows])


def votes(isolated: Sample, found: Sample, emotions: int) -> Floats:
    """(levels M0 to M3, rows of `found`, emotions). All are 0 if `isolated` can teach nothing.

    M0 takes machines and signatures as the isolated clips give them. M1 also centres and scales
    the found rows as a whole. M2 takes each person's signature from them. M3 also trains on them,
    though never on the person who is judged. A level that lacks the data repeats the one before.
    """
    cast = np.zeros((4, len(found.table), emotions))
    model = _machine(_without_bias(isolated, isolated), isolated, isolated.emotions >= 0)
    if model is None:
        return cast
    tables = [_without_bias(found, isolated)] * 3
    if len(found.table) >= bias.FEWEST:
        unlabelled = found._replace(emotions=np.full_like(found.emotions, -1))
        tables[1:] = bias.signature(tables[0]).removed(tables[0]), _without_bias(found, unlabelled)
    for level, table in enumerate(tables):
        cast[level][:, model.classes_] = model.votes(table)
    cast[3] = cast[2]
    try:
        folds = Folds.of(found.emotions.astype(str).tolist(), found.people.astype(str).tolist())
    except InputError:
        return cast
    for test in folds.at_most(_FOLDS).tests():
        if model := _machine(tables[2], found, ~test & (found.emotions >= 0)):
            cast[3][test] = 0
            cast[3][np.ix_(test, model.classes_)] = model.votes(tables[2][test])
    return cast
