"""Features brought onto one scale, so that no outlier or missing value can sway a decision."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LIMIT = 3.5  # standard deviations
LEAST_KNOWN = 0.2  # the share of clips that must have a feature for it to be used
AT_ONCE = 250_000  # values, which then stay in the processor's cache


class Scaling:
    """Standard scores, of the logarithm where that is the less skewed. What is unknown scores 0."""

    def __init__(self, table: Floats) -> None:
        self.used = self.usable(table)
        parts = _parts(np.flatnonzero(self.used), len(table))
        found = [_learnt(_known(table[:, columns])) for columns in parts]
        self.floor, self.logged, self.centre, self.deviation = map(
            np.concatenate, zip(*found, strict=True)
        )

    @staticmethod
    def usable(table: Floats) -> NDArray[np.bool_]:
        known = np.isfinite(table)
        highest = table.max(axis=0, where=known, initial=-np.inf)
        lowest = table.min(axis=0, where=known, initial=np.inf)
        return np.asarray((known.mean(axis=0) > LEAST_KNOWN) & (highest - lowest > 1e-6))

    def __call__(self, table: Floats) -> Floats:
        scores = np.empty((len(table), len(self.centre)))
        for rows in _parts(np.arange(len(table)), len(self.centre)):
            plain = _known(table[rows][:, self.used])
            shaped = np.where(self.logged, _log(plain, self.floor), plain)
            scores[rows] = np.nan_to_num((shaped - self.centre) / self.deviation).clip(
                -LIMIT, LIMIT
            )
        return scores


def _parts(lines: NDArray[np.intp], length: int) -> list[NDArray[np.intp]]:
    return np.array_split(lines, max(1, min(len(lines), len(lines) * length // AT_ONCE)))


def _known(table: Floats) -> Floats:
    return np.where(np.isfinite(table), table, np.nan)


def _log(table: Floats, floor: Floats) -> Floats:
    logarithm: Floats = np.log(table.clip(0) + floor)
    return logarithm


def _learnt(plain: Floats) -> tuple[Floats, NDArray[np.bool_], Floats, Floats]:
    """Each column's floor, whether it is logged, and its centre and deviation after that."""
    sizes = np.nanmin(plain, axis=0) >= 0
    # A floor keeps the values near zero, which are mostly noise, from spreading out.
    floor = np.where(sizes, 0.1 * np.nanmedian(plain, axis=0) + 0.01 * np.nanmean(plain, axis=0), 1)
    logs = _log(plain, floor)
    logged = sizes & (_skew(logs) < _skew(plain))
    shaped = np.where(logged, logs, plain)
    return floor, logged, np.nanmean(shaped, axis=0), np.nanstd(shaped, axis=0)


def _skew(table: Floats) -> Floats:
    centred = table - np.nanmean(table, axis=0)
    squares = centred * centred
    third = np.abs(np.nanmean(squares * centred, axis=0))
    skew: Floats = third / (np.nanmean(squares, axis=0) ** 1.5 + 1e-300)
    return skew
