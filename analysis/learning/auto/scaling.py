"""Features brought onto one scale, so that no outlier or missing value can sway a decision."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LIMIT = 3.5  # standard deviations
LEAST_KNOWN = 0.2  # the share of clips that must have a feature for it to be used


class Scaling:
    """Standard scores, of the logarithm where that is the less skewed. What is unknown scores 0."""

    def __init__(self, table: Floats) -> None:
        self.used = self.usable(table)
        plain = self._kept(table)
        sizes = np.nanmin(plain, axis=0) >= 0
        # A floor keeps the values near zero, which are mostly noise, from spreading out.
        floor = 0.1 * np.nanmedian(plain, axis=0) + 0.01 * np.nanmean(plain, axis=0)
        self.floor = np.where(sizes, floor, 1)
        self.logged = sizes & (_skew(self._log(plain)) < _skew(plain))
        shaped = self._shaped(table)
        self.centre, self.deviation = np.nanmean(shaped, axis=0), np.nanstd(shaped, axis=0)

    @staticmethod
    def usable(table: Floats) -> NDArray[np.bool_]:
        known = np.isfinite(table)
        highest = np.where(known, table, -np.inf).max(axis=0)
        lowest = np.where(known, table, np.inf).min(axis=0)
        return np.asarray((known.mean(axis=0) > LEAST_KNOWN) & (highest - lowest > 1e-6))

    def __call__(self, table: Floats) -> Floats:
        scores: Floats = np.nan_to_num((self._shaped(table) - self.centre) / self.deviation)
        return scores.clip(-LIMIT, LIMIT)

    def _kept(self, table: Floats) -> Floats:
        kept = table[:, self.used]
        return np.where(np.isfinite(kept), kept, np.nan)

    def _log(self, kept: Floats) -> Floats:
        logarithm: Floats = np.log(kept.clip(0) + self.floor)
        return logarithm

    def _shaped(self, table: Floats) -> Floats:
        kept = self._kept(table)
        return np.where(self.logged, self._log(kept), kept)


def _skew(table: Floats) -> Floats:
    centred = table - np.nanmean(table, axis=0)
    squares = centred * centred
    third = np.abs(np.nanmean(squares * centred, axis=0))
    skew: Floats = third / (np.nanmean(squares, axis=0) ** 1.5 + 1e-300)
    return skew
