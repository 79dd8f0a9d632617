"""Intervals and tests that treat raters, clips and actors as samples.

Clips are nested in actors and crossed with raters, so a variance is that between actors, plus that
between raters, less what both count (Cameron, Gelbach and Miller 2011). Each part is corrected for
few clusters (Bell and McCaffrey 2002), and degrees of freedom are Satterthwaite's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

LEVEL = 0.95
FEWEST_ACTORS = 3  # two would leave one degree of freedom, and an interval that says nothing
TINY = 1e-12


def codes_of(values: "pd.Series | Codes") -> Codes:
    return np.asarray(pd.factorize(values)[0], np.intp)


def crossed(first: Codes, second: Codes) -> tuple[Codes, Codes, Codes]:
    """A code for each pair that occurs, and each such code's two parts."""
    span = int(second.max(initial=0)) + 1
    codes, pairs = pd.factorize(first * span + second)
    return codes, pairs // span, pairs % span


def sums(codes: Codes, values: Floats, count: int | None = None) -> Floats:
    """The rows of `values`, added up by code."""
    size = len(codes)
    shape = (int(codes.max(initial=-1)) + 1 if count is None else count, size)
    return np.asarray(
        sparse.csc_array((np.ones(size), codes, np.arange(size + 1)), shape=shape) @ values
    )


@dataclass(frozen=True, eq=False)
class Clusters:
    """Each row's actor or clip and, where there are raters, its rater and the pair of the two."""

    ways: tuple[Codes, ...]
    by_actor: bool

    @classmethod
    def of(cls, frame: pd.DataFrame, actors: bool = True) -> Self:
        """Without enough actors, or with `actors` off, clips take their place."""
        shown = codes_of(frame["source" if "source" in frame else "clip"])
        actor = codes_of(frame["actor"]) if actors and "actor" in frame else np.full(1, -1)
        by_actor = bool(actor.max(initial=-1) + 1 >= FEWEST_ACTORS)
        if by_actor:
            # The clips of unnamed actors may all be one person's.
            shown = codes_of(actor)
        rater = codes_of(frame["rater"]) if "rater" in frame else np.full(1, -1)
        if rater.max(initial=0) < 1:
            return cls((shown,), by_actor)
        return cls((shown, rater, crossed(shown, rater)[0]), by_actor)

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(tuple(way[kept] for way in self.ways), self.by_actor)


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays of one shape. Where the data cannot give an interval, its ends are NaN."""

    value: Floats
    error: Floats
    freedom: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, value: Floats, variances: Sequence[Floats], freedoms: Sequence[Floats]) -> Self:
        """From the variance and degrees of freedom for each of the clusters' ways."""
        variance, freedom = variances[0], freedoms[0]
        with np.errstate(all="ignore"):
            if len(variances) == 3:
                shown, rater, both = variances
                variance = np.maximum(shown + rater - both, np.maximum(shown, rater))
                parts = (part**2 / df for part, df in zip(variances[:2], freedoms, strict=False))
                freedom = np.fmax(variance**2 / sum(parts), np.minimum(*freedoms[:2]))
                # A part that is small by luck must not be taken for a well-known one.
                freedom = np.minimum(freedom, 2 * np.minimum(*freedoms[:2]))
            freedom = np.maximum(freedom, 1)
            error = np.sqrt(variance)
            # Answers that never vary say nothing of how they might.
            reach = np.where(error > TINY, error, np.nan) * stdtrit(freedom, (1 + LEVEL) / 2)
        return cls(value, error, freedom, value - reach, value + reach)

    @classmethod
    def unknown(cls) -> Self:
        return cls(*[np.array(np.nan)] * 5)

    def cells(self) -> list[float]:
        """A single estimate's value and ends."""
        return [each.item() for each in (self.value, self.low, self.high)]

    @property
    def p(self) -> Floats:
        """Two-sided, against zero."""
        error = np.where(self.error > TINY, self.error, np.nan)
        return np.asarray(2 * stdtr(self.freedom, -np.abs(self.value / error)))

    def within(self, low: float, high: float) -> Self:
        ends = (np.clip(end, low, high) for end in (self.low, self.high))
        return type(self)(self.value, self.error, self.freedom, *ends)

    def as_rates(self, rows: Floats) -> Self:
        """Wilson's interval at the effective sample size, which holds near 0 and 1 too."""
        rate, t = self.value, stdtrit(self.freedom, (1 + LEVEL) / 2)
        with np.errstate(all="ignore"):
            size = np.minimum(rate * (1 - rate) / self.error**2, rows)
            unanimous = (self.error <= TINY) & (rate * (1 - rate) <= TINY)
            size = np.where(unanimous, self.freedom + 1, size)
            t = np.where(unanimous, stdtrit(np.inf, (1 + LEVEL) / 2), t)
            middle = (rate + t**2 / (2 * size)) / (1 + t**2 / size)
            reach = t * np.sqrt(rate * (1 - rate) / size + (t / size) ** 2 / 4) / (1 + t**2 / size)
        ends = np.clip(middle - reach, 0, rate), np.clip(middle + reach, rate, 1)
        return type(self)(rate, self.error, self.freedom, *ends)

    def at(self, *index: int | slice) -> dict[str, Floats]:
        """As a figure's series."""
        return {"values": self.value[index], "low": self.low[index], "high": self.high[index]}


def means(
    values: ArrayLike, clusters: Clusters, groups: Codes | None = None, count: int = 1
) -> Estimates:
    """Each column's mean in each of `count` groups, as (groups, columns).

    NaN, and a group of -1, are left out.
    """
    return _estimate(values, clusters, groups, count, contrast=False)[0]


def rates(
    values: ArrayLike, clusters: Clusters, groups: Codes | None = None, count: int = 1
) -> Estimates:
    """`means` of values from 0 to 1."""
    found, rows = _estimate(values, clusters, groups, count, contrast=False)
    return found.as_rates(rows)


def difference(values: ArrayLike, clusters: Clusters, groups: Codes) -> Estimates:
    """Group 1's means less group 0's, paired wherever they share actors, clips or raters."""
    return _estimate(values, clusters, groups, 2, contrast=True)[0]


def _estimate(
    values: ArrayLike, clusters: Clusters, groups: Codes | None, count: int, contrast: bool
) -> tuple[Estimates, Floats]:
    table = np.asarray(values, float)
    table = table[:, None] if table.ndim == 1 else table
    groups = np.zeros(len(table), np.intp) if groups is None else groups
    if (groups < 0).any():
        table, clusters, groups = (
            table[groups >= 0],
            clusters.where(groups >= 0),
            groups[groups >= 0],
        )
    present = np.isfinite(table).astype(float)
    table = np.nan_to_num(table)
    rows = sums(groups, present, count)
    variances, freedoms = [], []
    with np.errstate(all="ignore"):
        mean = sums(groups, table, count) / rows
        for way in clusters.ways:
            cell, group, cluster = crossed(groups, way)
            weight = sums(cell, present) / rows[group]
            pull = sums(cell, table) / rows[group] - weight * mean[group]
            pull /= np.sqrt(np.where(weight < 1 - TINY, 1 - weight, np.nan))
            if contrast:
                pull, weight = sums(cluster, pull * (2 * group[:, None] - 1)), sums(cluster, weight)
                group, weight = np.zeros(len(pull), np.intp), weight / 2
            shape = 1 if contrast else count
            variances.append(sums(group, pull**2, shape))
            freedoms.append(1 / sums(group, weight**2, shape) - 1)
    return Estimates.of(mean[1:] - mean[:1] if contrast else mean, variances, freedoms), rows


def adjusted(p: Floats, method: str = "holm") -> Floats:
    """Corrected for the family of all tests in `p`, by "holm" or "fdr_bh"."""
    from statsmodels.stats.multitest import multipletests

    corrected, made = np.full(p.shape, np.nan), np.isfinite(p)
    if made.any():
        corrected[made] = multipletests(p[made], method=method)[1]
    return corrected
