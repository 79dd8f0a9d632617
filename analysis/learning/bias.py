"""Personal motion bias: a person's own mean and spread of each feature (Bernhardt 5.3)."""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.learning.scoring import Floats, Mask

FEWEST = 4  # clips for a signature
_MOST_PEOPLE = 60  # whose pairs give a slope


class Signature(NamedTuple):
    mean: Floats
    spread: Floats

    def removed(self, table: Floats) -> Floats:
        """Equation 5.1, with the standard deviation."""
        return np.asarray((table - self.mean) / self.spread)


def signature(table: Floats) -> Signature:
    frame = pd.DataFrame(table)
    spread = frame.std().to_numpy()
    return Signature(frame.mean().to_numpy(), np.where(spread > 1e-9, spread, 1))


def unbiased(table: Floats, people: NDArray[Any], actions: NDArray[Any]) -> Floats:
    """By person and action or, where that has too few clips, by all of the person's.

    It reads no label, but assumes that each person shows the emotions equally often.
    """
    found = np.empty_like(table)
    for person in np.unique(people):
        own = people == person
        for action in np.unique(actions[own]):
            cell = own & (actions == action)
            found[cell] = signature(table[cell if cell.sum() >= FEWEST else own]).removed(
                table[cell]
            )
    return found


def calibration_clips(people: NDArray[Any], actions: Sequence[str]) -> tuple[Mask, str]:
    """The clips that stand for a calibration motion, and the action, if one does.

    It is the action called "calibration", or else the rarest that everyone did. Without one, it
    is each person's first clips.
    """
    done = pd.crosstab(people, np.array(actions))
    shared = done.loc[:, (done > 0).all() & (done.columns != "")]
    if done.shape[1] > 1 and shared.shape[1]:
        name = "calibration" if "calibration" in shared else str(shared.sum().idxmin())
        if (done.sum(axis=1) > done[name]).all() and 2 * done[name].sum() <= len(people):
            return np.array(actions) == name, name
    by_person = pd.Series(people).groupby(people)
    return np.asarray(by_person.cumcount() < (by_person.transform("size") // 2).clip(0, 3)), ""


def predicted(
    table: Floats, people: NDArray[Any], actions: NDArray[Any], calibration: Mask, known: Mask
) -> Floats:
    """The table less the bias that each person's calibration clips predict.

    For each action and feature, a Theil-Sen line through the `known` clips' people leads from a
    person's mean in calibration to their mean in the action. The spread is those people's usual.
    For an action that none of them did, all their actions stand in.
    """
    shown = {p: signature(table[calibration & (people == p)]).mean for p in np.unique(people)}
    found = np.full_like(table, np.nan)
    for action in np.unique(actions[~calibration]):
        doing = ~calibration & (actions == action)
        taught = known & (doing if (doing & known).any() else ~calibration)
        teachers = np.unique(people[taught])[:_MOST_PEOPLE]
        own = [signature(table[taught & (people == person)]) for person in teachers]
        x, y = np.array([shown[p] for p in teachers]), np.array([each.mean for each in own])
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            slopes = [(y[a] - y[b]) / (x[a] - x[b]) for a, b in combinations(range(len(x)), 2)]
            slope = np.nanmedian(slopes, axis=0) if len(x) > 2 else np.zeros(table.shape[1])
            slope = np.nan_to_num(slope, posinf=0, neginf=0)
            offset = np.nanmedian(y - slope * np.nan_to_num(x), axis=0)
        spread = np.median([each.spread for each in own], axis=0)
        for person in np.unique(people[doing]):
            cell, mean = doing & (people == person), offset + slope * np.nan_to_num(shown[person])
            found[cell] = Signature(mean, spread).removed(table[cell])
    return found
