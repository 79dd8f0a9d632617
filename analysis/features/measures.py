"""The measures that turn a cue's track into a number (Fourati 6.1.3), each written once.

They pass over NaN, which marks a gap, and give NaN where too little is left.
"""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.features.geometry import Floats
from corpus.motion.compiling import compiled

GAP_LIMIT = 0.1  # the largest share of a clip's frames that a cue may lack
WIDENED_GAP_LIMIT = 0.2  # the same once smoothing has widened each gap
GRID = 60.0  # Hz: every track is smoothed onto this one rate
SMOOTHING = 0.04  # seconds: the kernel's deviation, which puts its half-power point at 6 Hz
SHORTEST = 0.2  # seconds: a shorter clip has a posture, but no measurable change
PROMINENCE = 0.2  # the share of its range by which a track rises to a peak, and falls from it
STILL = 1e-3  # a deviation below this, in reach, is no movement to correlate

# The measures of smoothed tracks; `summarise` takes indices into this.
SMOOTHED = ("Peak", "Trough", "STD", "Speed", "Acc")


@compiled
def mean(track: Floats) -> float:
    total = count = 0.0
    for i in range(len(track)):
        known = abs(track[i]) < np.inf
        total += track[i] if known else 0.0
        count += 1.0 if known else 0.0
    return total / count if count >= (1 - GAP_LIMIT) * len(track) else np.nan


def occurrence(margin: Floats) -> float:
    """The share of frames in which a margin is positive."""
    return mean(np.heaviside(margin, 0))


@compiled
def correlation(pair: Floats) -> float:
    """Pearson's, between the two rows."""
    count = a = b = aa = bb = ab = 0.0
    for i in range(pair.shape[1]):
        known = abs(pair[0, i] + pair[1, i]) < np.inf
        x, y = (pair[0, i] if known else 0.0), (pair[1, i] if known else 0.0)
        count += 1.0 if known else 0.0
        a, b, aa, bb, ab = a + x, b + y, aa + x * x, bb + y * y, ab + x * y
    aa, bb, ab = aa - a * a / count, bb - b * b / count, ab - a * b / count
    least = count * STILL * STILL
    if count >= (1 - GAP_LIMIT) * pair.shape[1] and aa > least and bb > least:
        return ab / math.sqrt(aa * bb)
    return np.nan


@compiled
def smooth(tracks: Floats, rate: float) -> Floats:
    """(tracks, frames) at `rate`, low-passed and resampled to (tracks, samples) at `GRID`.

    The kernel is a fourth-order Gaussian, (3 - u²) exp(-u² / 2), which leaves a cubic unchanged.
    Each end is continued by reflection through its last point, which keeps its slope.
    """
    count, frames = tracks.shape
    deviation = max(SMOOTHING * rate, 1.0)  # in frames
    radius = int(5 * deviation) + 1
    padded = np.empty((frames + 2 * radius, count))
    for row in range(len(padded)):
        end = min(max(row - radius, 0), frames - 1)
        mirrored = min(max(2 * end - row + radius, 0), frames - 1)
        for i in range(count):
            padded[row, i] = 2 * tracks[i, end] - tracks[i, mirrored]

    out = np.empty((count, int((frames - 1) / rate * GRID + 1e-6) + 1))
    weights = np.empty(2 * radius)
    sums = np.empty(count)
    phase, total = -1.0, 0.0
    for sample in range(out.shape[1]):
        time = sample * rate / GRID
        frame = min(int(time + 1e-6), frames - 1)
        if abs(time - frame - phase) > 1e-9:
            phase, total = time - frame, 0.0
            for k in range(len(weights)):
                u = (k + 1 - radius - phase) / deviation
                weights[k] = (3 - u * u) * math.exp(-u * u / 2)
                total += weights[k]
        for i in range(count):
            sums[i] = 0.0
        for k in range(0, len(weights), 2):
            row, first, second = frame + 1 + k, weights[k], weights[k + 1]
            for i in range(count):
                sums[i] += first * padded[row, i] + second * padded[row + 1, i]
        for i in range(count):
            out[i, sample] = sums[i] / total
    return out


@compiled
def _peak(track: Floats, sign: float) -> float:
    """The mean of the highest value and the prominent local maxima (Fourati E.5)."""
    highest, lowest = -np.inf, np.inf
    for i in range(len(track)):
        value = sign * track[i]
        highest = value if value > highest else highest
        lowest = value if value < lowest else lowest
    prominence = PROMINENCE * (highest - lowest)
    total, count, rising, extreme, counted = 0.0, 0, False, np.inf, False
    for i in range(len(track)):
        value = sign * track[i]
        if rising:
            if value > extreme:
                extreme = value
            elif value < extreme - prominence:
                total, count, counted = total + extreme, count + 1, counted or extreme == highest
                rising, extreme = False, value
        elif value < extreme:
            extreme = value
        elif value > extreme + prominence:
            rising, extreme = True, value
    return sign * (total / count if counted else (total + highest) / (count + 1))


@compiled
def _deviation(track: Floats) -> float:
    count = total = squares = 0.0
    for i in range(len(track)):
        known = abs(track[i]) < np.inf
        value = track[i] if known else 0.0
        count += 1.0 if known else 0.0
        total, squares = total + value, squares + value * value
    return math.sqrt(abs(squares - total * total / count) / count)


@compiled
def _fastest(track: Floats, second: bool) -> float:
    """The largest size of the first derivative, or of the second."""
    largest = -np.inf
    for i in range(len(track) - 2):
        before, after = track[i + 1] - track[i], track[i + 2] - track[i + 1]
        size = abs(after - before) * GRID * GRID if second else abs(after + before) * GRID / 2
        largest = size if size > largest else largest
    return largest


@compiled
def summarise(
    tracks: Floats, rate: float, rows: NDArray[np.int64], measures: NDArray[np.int64]
) -> Floats:
    """For each i, the measure `SMOOTHED[measures[i]]` of the track `rows[i]`."""
    smoothed = smooth(tracks, rate)
    lasts = tracks.shape[1] / rate >= SHORTEST and tracks.shape[1] > 2
    means = np.empty(len(tracks))
    for row in range(len(tracks)):
        means[row] = mean(tracks[row])
    out = np.empty(len(rows))
    for i in range(len(rows)):
        track, measure = smoothed[rows[i]], measures[i]
        if math.isnan(means[rows[i]]) or (measure > 1 and not lasts):
            value = np.nan
        elif measure <= 1:
            value = _peak(track, 1.0 - 2 * measure)
        elif measure == 2:
            value = _deviation(track)
        else:
            value = _fastest(track, measure == 4)
        out[i] = value if abs(value) < np.inf else np.nan
    return out
