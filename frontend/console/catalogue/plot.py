"""A cue over time, laid out for the page's own SVG, which then follows its colours."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from analysis.features.catalogue import Feature
from analysis.features.extraction import series
from analysis.features.geometry import Floats
from corpus.motion.model import Motion

COLUMNS = 1000  # across the plot; a longer track keeps each column's lowest and highest value


@dataclass(frozen=True)
class Line:
    label: str
    path: str  # in a square of 100 by 100


@dataclass(frozen=True)
class Plot:
    lines: list[Line]
    times: list[tuple[str, str]]  # each tick's place, in per cent, and its text
    values: list[tuple[str, str]]


def plot(feature: Feature, motion: Motion) -> Plot | None:
    """None where the clip never shows the cue."""
    tracks, rate = series(feature, motion)
    known = tracks[np.isfinite(tracks)]
    if not len(known):
        return None
    margin = max(0.05 * np.ptp(known), 0.005)
    low, high = known.min() - margin, known.max() + margin
    seconds = max(tracks.shape[1] - 1, 1) / rate
    cue = feature.cue
    if cue.parts:
        labels = [f"{part.definition} ({part.unit})" for part in cue.parts]
    elif len(tracks) == 2:
        labels = [f"{side} ({cue.unit})" for side in ("left", "right")]
    else:
        labels = [f"{cue.definition} ({cue.unit})"]
    heights = 100 * (high - tracks) / (high - low)
    lines = [Line(label, _path(row)) for label, row in zip(labels, heights, strict=True)]
    return Plot(lines, _ticks(0, seconds), _ticks(high, low))


def _ticks(first: float, last: float) -> list[tuple[str, str]]:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*sorted((first, last)))
    places = ((100 * (tick - first) / (last - first), round(tick, 9) + 0.0) for tick in ticks)
    return [(f"{place:.2f}", f"{tick:g}") for place, tick in places if 0 <= place <= 100]


def _path(heights: Floats) -> str:
    """The pen lifts over gaps."""
    across = np.linspace(0, 100, len(heights))
    if len(heights) > 2 * COLUMNS:
        starts = np.arange(COLUMNS) * len(heights) // COLUMNS
        ends = np.fmin.reduceat(heights, starts), np.fmax.reduceat(heights, starts)
        across, heights = across[starts].repeat(2), np.stack(ends, axis=1).ravel()
    known = np.isfinite(heights)
    follows = np.r_[False, known[:-1]]
    return "".join(
        f"L{x:.2f} {y:.2f}" if joined else f"M{x:.2f} {y:.2f}h0"
        for x, y, joined in zip(across[known], heights[known], follows[known], strict=True)
    )
