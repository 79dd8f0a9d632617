"""The shape of a track in time: Castellano's sixteen measures (Fourati 9.6.1)."""

import numpy as np
from scipy.signal import find_peaks

from analysis.features.geometry import Floats
from analysis.features.measures import GRID, PROMINENCE, STILL


def profile(track: Floats) -> list[float]:
    """In the order of `temporal.PROFILE`, for a track at `GRID` that has no gaps.

    As in MLBNS, the highest value counts as a peak even at an end of the clip. A peak lasts from
    the lowest point between it and the peak before to the lowest between it and the next.
    """
    track = track.clip(0)  # smoothing can undershoot, and these cues are sizes
    last, spread = len(track) - 1, np.ptp(track)
    if spread < STILL * STILL or spread < STILL * track.max():
        return _flat(float(track.mean()), last)
    main = int(track.argmax())
    peaks = np.union1d(find_peaks(track, prominence=PROMINENCE * spread)[0], [main])
    rank = int(peaks.searchsorted(main))
    before, after = np.r_[0, peaks, last][[rank, rank + 2]]
    # Of equally low points, the nearest.
    level = STILL * spread
    rising, falling = track[before : main + 1][::-1], track[main : after + 1]
    start = main - int(np.argmax(rising <= rising.min() + level))
    stop = main + int(np.argmax(falling <= falling.min() + level))

    def slope(a: int, b: int) -> float:
        return float(track[b] - track[a]) * GRID / (b - a) if b > a else 0.0

    highest, total, half = track[main], track.sum(), len(track) // 2
    others = np.delete(track[peaks], rank)
    centroid = track @ np.arange(len(track)) / total
    return [
        slope(0, peaks[0]),
        slope(peaks[-1], last),
        slope(start, main),
        slope(main, stop),
        highest,
        highest * GRID / (stop - start),
        highest / others.max() if len(others) else np.nan,
        (stop - start) / last,
        track.mean(),
        track.mean() / highest,
        len(peaks),
        rank,
        centroid / GRID,
        abs(main - centroid) / GRID,
        abs(track[-half:].sum() - track[:half].sum()) / total,
        (last - 2 * main) / last,
    ]


def _flat(level: float, last: int) -> list[float]:
    """A track that does not move has no peak, and one that stays at zero no centroid either."""
    nan = np.nan
    ratio, centroid, symmetry = (1, last / 2 / GRID, 0) if level > STILL * STILL else (nan,) * 3
    return [0, 0, nan, nan, level, nan, nan, nan, level, ratio, 0, 0, centroid, nan, symmetry, nan]
