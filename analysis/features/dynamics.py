"""The extended set's measures. Each takes (tracks, samples) at `GRID`, without gaps."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import fft

from analysis.features.geometry import Floats
from analysis.features.measures import GRID, STILL

PAUSE = 0.1  # reach a second
OPENING = 0.1  # seconds over which the starting posture is averaged
LAGS = (0.25, 2.5)  # seconds: from a quick shake to a slow stride


def percentile(share: float, tracks: Floats) -> Floats:
    ordered = np.sort(tracks, axis=1)
    below, part = divmod(share * (tracks.shape[1] - 1), 1)
    above = min(int(below) + 1, tracks.shape[1] - 1)
    between: Floats = (1 - part) * ordered[:, int(below)] + part * ordered[:, above]
    return between


def spread(tracks: Floats) -> Floats:
    return percentile(0.9, tracks) - percentile(0.1, tracks)


def drift(tracks: Floats) -> Floats:
    third = tracks.shape[1] // 3
    change: Floats = tracks[:, -third:].mean(axis=1) - tracks[:, :third].mean(axis=1)
    return change


def excursion(sign: float, tracks: Floats) -> Floats:
    signed = sign * tracks
    reached: Floats = percentile(0.98, signed) - signed[:, : round(OPENING * GRID)].mean(axis=1)
    return reached


def frequency(order: int, tracks: Floats) -> Floats:
    """Hjorth's mobility, in Hz, of the tracks or of their derivative."""
    waves = np.diff(tracks, order)
    hertz = np.diff(waves).std(axis=1) / waves.std(axis=1) * GRID / (2 * np.pi)
    return np.where(waves.std(axis=1) * GRID**order > STILL, hertz, np.nan)


def correlations(order: int, tracks: Floats) -> Floats:
    """(tracks, tracks): Pearson's, between the tracks or between their derivatives."""
    waves = np.diff(tracks, order) * GRID**order
    deviation = waves.std(axis=1, keepdims=True)
    scores = (waves - waves.mean(axis=1, keepdims=True)) / np.where(
        deviation > STILL, deviation, np.nan
    )
    found: Floats = scores @ scores.T / waves.shape[1]
    return found


def pace(share: float, tracks: Floats) -> Floats:
    return percentile(share, np.abs(np.diff(tracks)) * GRID)


def band(low: float, high: float, tracks: Floats) -> Floats:
    """The root mean square of the waves from `low` Hz up to but without `high`."""
    samples = tracks.shape[1]
    # The cosine transform, unlike Fourier's, sees no jump between the clip's two ends.
    hertz = np.arange(samples) * GRID / (2 * samples)
    within = (hertz >= low) & (hertz < high) & (hertz > 0)
    if not within.any():
        return np.full(len(tracks), np.nan)
    size: Floats = np.sqrt((fft.dct(tracks, norm="ortho")[:, within] ** 2).sum(axis=1) / samples)
    return size


def jerkiness(speeds: Floats) -> Floats:
    return _per_speed(np.abs(np.diff(speeds)).mean(axis=1) * GRID, speeds)


def burstiness(speeds: Floats) -> Floats:
    return _per_speed(speeds.std(axis=1), speeds)


def pauses(speeds: Floats) -> Floats:
    share: Floats = (speeds < PAUSE).mean(axis=1)
    return share


def timing(speeds: Floats) -> Floats:
    return _per_speed((speeds * np.linspace(0, 1, speeds.shape[1])).mean(axis=1), speeds)


def regularity(tracks: Floats) -> Floats:
    """The highest autocorrelation after its first fall below zero; 0 if it does not recover."""
    samples = tracks.shape[1]
    longest = min(int(LAGS[1] * GRID), samples // 2)
    if longest <= LAGS[0] * GRID:
        return np.full(len(tracks), np.nan)
    centred = tracks - tracks.mean(axis=1, keepdims=True)
    size = fft.next_fast_len(samples + longest + 1, real=True)
    products = fft.irfft(np.abs(fft.rfft(centred, size)) ** 2, size)[:, : longest + 1]
    energy = np.cumsum(centred**2, axis=1)
    lags = np.arange(longest + 1)
    head, tail = (
        energy[:, samples - 1 - lags],
        energy[:, -1:] - energy[:, lags] + centred[:, lags] ** 2,
    )
    likeness = products / np.sqrt(head * tail)
    counts = (np.minimum.accumulate(likeness, axis=1) < 0) & (lags >= LAGS[0] * GRID)
    best = np.where(counts, likeness, 0).max(axis=1)
    return np.where(tracks.std(axis=1) > STILL, best, np.nan)


def _per_speed(values: Floats, speeds: Floats) -> Floats:
    mean = speeds.mean(axis=1)
    return np.where(mean > STILL, values / mean, np.nan)


# These alone can be taken of a clip too short to show change.
PERCENTILES: dict[str, Callable[[Floats], Floats]] = {
    f"P{rank}": partial(percentile, rank / 100) for rank in (10, 50, 90)
}
MEASURES: dict[str, Callable[[Floats], Floats]] = PERCENTILES | {
    "Range": spread,
    "Drift": drift,
    "Rise": partial(excursion, 1),
    "Fall": partial(excursion, -1),
    "Tempo": partial(frequency, 0),
    "Flutter": partial(frequency, 1),
    "Pace": partial(pace, 0.5),
    "Burst": partial(pace, 0.95),
    "Sway": partial(band, 0, 1),
    "Swing": partial(band, 1, 2),
    "Beat": partial(band, 2, 4),
    "Shake": partial(band, 4, 8),
    "Jerkiness": jerkiness,
    "Burstiness": burstiness,
    "Pauses": pauses,
    "Timing": timing,
    "Regularity": regularity,
}
PAIRED = {"Coupling": partial(correlations, 0), "Synchrony": partial(correlations, 1)}
