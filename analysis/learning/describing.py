"""Describing clips without a classifier: principal components (Fourati 6.3), profiles (11.1)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from scipy.stats import false_discovery_control

from analysis.learning.scoring import Floats, Folds, Mask
from labs.errors import InputError


def standardised(table: Floats) -> Floats:
    """In standard deviations from the mean. A feature that never varies becomes NaN."""
    frame = pd.DataFrame(table)
    deviation = frame.std().where(frame.max() > frame.min())
    return ((frame - frame.mean()) / deviation).to_numpy()


@dataclass(frozen=True, eq=False)
class Components:
    scores: Floats  # (clips, components)
    loadings: Floats  # (features, components): correlations with the scores
    explained: Floats  # each component's share of the variance


def components(table: Floats, most: int) -> Components:
    """Of the standardised features, with the mean in place of what is unknown."""
    values = np.nan_to_num(standardised(table))
    variances, axes = np.linalg.eigh(values.T @ values / (len(values) - 1))
    count = min(most, int(np.count_nonzero(variances > 1e-9)))
    if count < 2:
        raise InputError("These clips differ too little to have two principal components.")
    total, variances, axes = variances.sum(), variances[::-1][:count], axes[:, ::-1][:, :count]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])
    return Components(values @ axes, axes * np.sqrt(variances), variances / total)


def variance_between(values: Floats, kinds: np.ndarray) -> Floats:
    """The share of each column's variance that lies between the `kinds` (eta squared)."""
    frame = pd.DataFrame(values)
    return (frame.groupby(kinds).transform("mean").var() / frame.var()).to_numpy()


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each array is (classes, features)."""

    mean: Floats  # in the feature's unit
    shift: Floats  # in standard deviations, from each group's own average
    margin: Floats  # half the 95 % interval of `shift`, over groups; NaN with only one group
    p: Floats  # of the t test behind that interval
    centred: bool  # False if most groups show one class, so that only the overall average serves

    @property
    def marked(self) -> Mask:
        """The shifts that stand at a false discovery rate of 5 % (Benjamini and Hochberg)."""
        marked, tested = np.zeros(self.p.shape, np.bool_), np.isfinite(self.p)
        marked[tested] = false_discovery_control(self.p[tested]) <= 0.05
        return marked

    @property
    def telling(self) -> np.ndarray:
        """The features, those first whose classes lie furthest apart for their intervals."""
        strength = pd.DataFrame(self.shift).var() / (pd.DataFrame(self.margin) ** 2).mean()
        return np.argsort(-strength.fillna(0).to_numpy(), kind="stable")


def profiles(table: Floats, folds: Folds) -> Profiles:
    """Each group counts once for each class, however many clips it has."""
    keys = [folds.group, folds.truth]
    raw = pd.DataFrame(table).groupby(keys).mean()
    cells = pd.DataFrame(standardised(table)).groupby(keys).mean()
    varied = np.count_nonzero(folds.by_cell(), axis=1) > 1
    centred = bool(varied.mean() > 0.5)
    if centred:
        cells = cells[varied[cells.index.get_level_values(0)]]
        cells -= cells.groupby(level=0).transform("mean")
    by_class, classes = cells.groupby(level=1), range(len(folds.classes))
    margin = by_class.sem() * stdtrit(by_class.count() - 1, 0.975)
    p = 2 * stdtr(by_class.count() - 1, -(by_class.mean() / by_class.sem()).abs())
    found = (raw.groupby(level=1).mean(), by_class.mean(), margin, p)
    mean, shift, half, p = (each.reindex(classes).to_numpy() for each in found)
    return Profiles(mean, shift, half, p, centred)
