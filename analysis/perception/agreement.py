"""Coefficients of agreement and reliability. Each takes a row a rating, and is NaN if undefined."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.perception.intervals import TINY, Clusters, Codes, Estimates, Floats, codes_of, sums

ACCEPTABLE = 0.7  # Fourati 8.3
FEWEST_SCALES = 3
JACKKNIFE_GROUPS = 20


def cronbach_by_clip(scores: pd.DataFrame, clips: pd.Series) -> pd.Series:
    """Each clip's alpha, with its raters as the items and the scales as the cases (Fourati 8.3).

    A rating that lacks a scale is left out.
    """
    table = scores.to_numpy(float)
    codes, names = pd.factorize(clips, sort=True)
    whole = np.isfinite(table).all(axis=1)
    table, codes = table[whole], codes[whole]
    raters = np.bincount(codes, minlength=len(names))
    apart = np.bincount(codes, table.var(axis=1), len(names))
    together = sums(codes, table, len(names)).var(axis=1)
    with np.errstate(all="ignore"):
        alpha = raters / (raters - 1) * (1 - apart / together)
    return pd.Series(np.where((raters > 1) & (together > TINY), alpha, np.nan), names)


def _points(values: ArrayLike, clip: Codes, level: str) -> tuple[Floats, np.ndarray]:
    """Answers as points whose squared distances are Krippendorff's, and the rows that count."""
    given = np.asarray(values)
    kept = np.asarray(~pd.isna(given)).reshape(len(clip), -1).all(axis=1)
    kept &= np.bincount(clip, kept)[clip] > 1
    given = given[kept]
    if level == "nominal":
        codes = codes_of(given)
        return np.eye(codes.max(initial=0) + 1)[codes], kept
    if level == "ordinal":
        given = pd.Series(given).rank().to_numpy()
    points = np.asarray(given, float)
    points = points[:, None] if points.ndim == 1 else points
    return points - points[:1], kept  # small numbers keep their digits when squared


def _moments(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), (points**2).sum(axis=1), points])


def _alpha(moments: Floats) -> Floats:
    """From each clip's count, sum of squares and sums, as (..., clips, moments)."""
    moments = moments * (moments[..., :1] > 1.5)
    count, total = moments[..., 0], moments.sum(axis=-2)
    within = count * moments[..., 1] - (moments[..., 2:] ** 2).sum(axis=-1)
    observed = (within / np.maximum(count - 1, 1)).sum(axis=-1)
    spread = total[..., 0] * total[..., 1] - (total[..., 2:] ** 2).sum(axis=-1)
    with np.errstate(all="ignore"):
        alpha = 1 - observed * (total[..., 0] - 1) / spread
    return np.where(
        (spread > 1e-9 * total[..., 0] * total[..., 1]) & (total[..., 0] > 0), alpha, np.nan
    )


def _jackknifed(
    coefficient: Callable[..., Floats], moments: Floats, by: list[Codes], clusters: Clusters | None
) -> Estimates:
    """`coefficient` takes the ratings' `moments`, added up by each of `by`, such as their clips."""
    wholes = [sums(codes, moments) for codes in by]
    value = coefficient(*wholes)
    if clusters is None or np.isnan(value).all():
        return Estimates.of(value, [np.nan * value], [np.nan * value])
    variances, freedoms = [], []
    random = np.random.default_rng(0)
    for way in map(codes_of, clusters.ways):
        count = min(JACKKNIFE_GROUPS, int(way.max()) + 1)
        group = random.permutation(int(way.max()) + 1)[way] % count
        rests = []
        for codes, whole in zip(by, wholes, strict=True):
            parts = sums(group * len(whole) + codes, moments, count * len(whole))
            rests.append(whole - parts.reshape(count, *whole.shape))
        variances.append((count - 1) * coefficient(*rests).var(axis=0))
        freedoms.append(np.full(value.shape, count - 1.0))
    return Estimates.of(value, variances, freedoms).within(-1, 1)


def _between_raters(
    coefficient: Callable[[Floats], Floats],
    values: ArrayLike,
    clips: pd.Series,
    level: str,
    clusters: Clusters | None,
) -> Estimates:
    clip = codes_of(clips)
    points, kept = _points(values, clip, level)
    if len(np.unique(clip[kept])) < 2:
        return Estimates.unknown()
    among = clusters and clusters.where(kept)
    return _jackknifed(coefficient, _moments(points), [codes_of(clip[kept])], among)


def krippendorff(
    values: ArrayLike, clips: pd.Series, level: str, clusters: Clusters | None = None
) -> Estimates:
    """Alpha at the "nominal", "ordinal" or "interval" level; with `clusters`, its interval too.

    At the interval level `values` may have several columns, such as one for each option ticked.
    """
    return _between_raters(_alpha, values, clips, level, clusters)


def _kappa(moments: Floats) -> Floats:
    raters, counts = moments[..., 0], moments[..., 2:]
    paired = raters > 1.5
    with np.errstate(all="ignore"):
        weights = paired / paired.sum(axis=-1, keepdims=True) / np.maximum(raters, 1)
        agreeing = (counts * (counts - 1)).sum(axis=-1) / np.maximum(raters - 1, 1)
        expected = ((weights[..., None] * counts).sum(axis=-2) ** 2).sum(axis=-1)
        kappa = ((weights * agreeing).sum(axis=-1) - expected) / (1 - expected)
    return np.where(expected < 1 - 1e-9, kappa, np.nan)


def fleiss(values: ArrayLike, clips: pd.Series, clusters: Clusters | None = None) -> Estimates:
    """Kappa. Where clips have different numbers of ratings, each clip counts alike."""
    return _between_raters(_kappa, values, clips, "nominal", clusters)


def spearman_brown(single: ArrayLike, raters: ArrayLike) -> Floats:
    """The reliability of a mean of so many ratings."""
    one, many = np.asarray(single, float), np.asarray(raters, float)
    whole = 1 + (many - 1) * one
    return np.asarray(many * one / np.where(whole > TINY, whole, np.nan))


def _single_iccs(by_clip: Floats, by_rater: Floats) -> Floats:
    """(..., models), from each clip's and each rater's count, sum of squares and sum."""
    size, squares, summed = np.moveaxis(by_clip.sum(axis=-2), -1, 0)

    def split(moments: Floats) -> tuple[Floats, Floats, Floats]:
        count = moments[..., 0]
        between = (moments[..., 2] ** 2 / np.maximum(count, 1)).sum(axis=-1) - summed**2 / size
        return (count > 0.5).sum(axis=-1), (count**2).sum(axis=-1) / size, between

    with np.errstate(all="ignore"):
        (a, of_clips, between), (b, of_raters, apart) = split(by_clip), split(by_rater)
        total = squares - summed**2 / size
        defined = (size > a) & (a > 1) & (total > 1e-9 * squares)
        within = (total - between) / (size - a)
        clip_part = (between - (a - 1) * within) / (size - of_clips)
        equations = [
            [size - of_clips, a - of_raters, a - 1, between],
            [b - of_clips, size - of_raters, b - 1, apart],
            [size - of_clips, size - of_raters, size - 1, total],
        ]
        system = np.moveaxis(np.nan_to_num(np.array(equations, float)), (0, 1), (-2, -1))
        parts = np.linalg.pinv(system[..., :3]) @ system[..., 3:]
        clip, rater, noise = np.moveaxis(parts[..., 0], -1, 0)
        found = [clip_part / (clip_part + within)]
        for whole in (clip + rater + np.maximum(noise, 0), clip + np.maximum(noise, 0)):
            solvable = (b > 1) & (size - a - b + 1 > 0) & (whole > TINY * total)
            found.append(np.where(solvable, np.minimum(clip / whole, 1), np.nan))
    return np.where(defined[..., None], np.stack(found, axis=-1), np.nan)


def icc(
    values: ArrayLike,
    clips: pd.Series,
    raters: pd.Series | None = None,
    clusters: Clusters | None = None,
) -> pd.DataFrame:
    """Shrout and Fleiss's (1979) six, in rows "1,1" to "3,k", with `value`, `low` and `high`.

    The variance components are Henderson's method I, which needs no complete design and equals
    the analysis of variance in one. k is the harmonic mean of the ratings a clip.
    """
    given = np.asarray(values, float)
    kept = np.isfinite(given)
    given, clip = given[kept], codes_of(clips[kept])
    rater = codes_of(raters[kept]) if raters is not None else np.zeros_like(clip)
    moments, among = _moments((given - given[:1])[:, None]), clusters and clusters.where(kept)
    found = _jackknifed(_single_iccs, moments, [clip, rater], among)
    single = np.column_stack([found.value, found.low, found.high])
    k = 1 / np.mean(1 / np.bincount(clip)) if len(clip) else np.nan
    names = [f"{model},{size}" for size in "1k" for model in "123"]
    table = np.vstack([single, spearman_brown(single, k)])
    return pd.DataFrame(table, names, ["value", "low", "high"])


def correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's, column by column, over the rows that both have."""
    both = np.isfinite(first) & np.isfinite(second)
    with np.errstate(all="ignore"):
        x, y = (np.where(both, each, 0) for each in (first, second))
        x, y = (both * (each - each.sum(axis=0) / both.sum(axis=0)) for each in (x, y))
        spread = np.sqrt((x**2).sum(axis=0) * (y**2).sum(axis=0))
        varied = (np.abs(x).max(axis=0, initial=0) > 1e-9) & (
            np.abs(y).max(axis=0, initial=0) > 1e-9
        )
        return np.where(varied & (both.sum(axis=0) > 2), (x * y).sum(axis=0) / spread, np.nan)
