"""Coefficients of agreement and reliability. Each takes a row a rating, and is NaN if undefined."""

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


def krippendorff(
    values: ArrayLike, clips: pd.Series, level: str, clusters: Clusters | None = None
) -> Estimates:
    """Alpha at the "nominal", "ordinal" or "interval" level; with `clusters`, its interval too.

    At the interval level `values` may have several columns, such as one for each option ticked.
    """
    clip = codes_of(clips)
    points, kept = _points(values, clip, level)
    clip, moments = codes_of(clip[kept]), _moments(points)
    whole = sums(clip, moments)
    alpha = _alpha(whole) if len(whole) > 1 else np.array(np.nan)
    if clusters is None or np.isnan(alpha):
        return Estimates.of(alpha, [np.array(np.nan)], [np.array(np.nan)])
    variances, freedoms = [], []
    random = np.random.default_rng(0)
    for way in map(codes_of, clusters.where(kept).ways):
        count = min(JACKKNIFE_GROUPS, int(way.max()) + 1)
        group = random.permutation(int(way.max()) + 1)[way] % count
        parts = sums(group * len(whole) + clip, moments, count * len(whole))
        without = _alpha(whole - parts.reshape(count, *whole.shape))
        variances.append((count - 1) * without.var())
        freedoms.append(np.array(count - 1.0))
    return Estimates.of(alpha, variances, freedoms).within(-1, 1)


def fleiss(values: ArrayLike, clips: pd.Series) -> float:
    """Kappa. Where clips have different numbers of ratings, each clip counts alike."""
    clip = codes_of(clips)
    points, kept = _points(values, clip, "nominal")
    counts = sums(codes_of(clip[kept]), points)
    if len(counts) < 2 or counts.shape[1] < 2:
        return np.nan
    raters = counts.sum(axis=1, keepdims=True)
    observed = (counts * (counts - 1) / (raters * (raters - 1))).sum(axis=1).mean()
    expected = ((counts / raters).mean(axis=0) ** 2).sum()
    return float((observed - expected) / (1 - expected))


def spearman_brown(single: ArrayLike, raters: ArrayLike) -> Floats:
    """The reliability of a mean of so many ratings."""
    one, many = np.asarray(single, float), np.asarray(raters, float)
    whole = 1 + (many - 1) * one
    return np.asarray(many * one / np.where(whole > TINY, whole, np.nan))


def icc(values: ArrayLike, clips: pd.Series, raters: pd.Series | None = None) -> dict[str, float]:
    """Shrout and Fleiss's (1979) six, keyed "1,1" to "3,k", and `k` itself.

    The variance components are Henderson's method I, which needs no complete design and equals
    the analysis of variance in one. k is the harmonic mean of the ratings a clip.
    """
    given = np.asarray(values, float)
    kept = np.isfinite(given)
    given, clip = given[kept], codes_of(clips[kept])
    size, each = len(given), np.bincount(clip)
    single, k = dict.fromkeys("123", np.nan), np.nan
    if size > len(each) > 1 and np.ptp(given) > 0:
        given, k = given - given.mean(), len(each) / (1 / each).sum()
        total, between = given @ given, (np.bincount(clip, given) ** 2 / each).sum()
        a, of_clips = len(each), each @ each / size
        within = (total - between) / (size - a)
        clip_part = (between - (a - 1) * within) / (size - of_clips)
        single["1"] = clip_part / (clip_part + within)
        rater = codes_of(raters[kept]) if raters is not None else np.zeros(size, np.intp)
        load = np.bincount(rater)
        b, of_raters = len(load), load @ load / size
        if b > 1 and size - a - b + 1 > 0:
            expected = [
                [size - of_clips, a - of_raters, a - 1],
                [b - of_clips, size - of_raters, b - 1],
                [size - of_clips, size - of_raters, size - 1],
            ]
            squares = [between, (np.bincount(rater, given) ** 2 / load).sum(), total]
            parts = np.linalg.lstsq(np.array(expected, float), squares)[0]
            parts[2] = max(parts[2], 0)
            for model, whole in (("2", parts.sum()), ("3", parts[0] + parts[2])):
                single[model] = min(parts[0] / whole, 1) if whole > TINY * total else np.nan
    return {
        **{f"{model},1": float(value) for model, value in single.items()},
        **{f"{model},k": float(spearman_brown(value, k)) for model, value in single.items()},
        "k": float(k),
    }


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
