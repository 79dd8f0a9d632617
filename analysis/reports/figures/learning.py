"""Figures of the classifier analyses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.reports.figures.style import ACCENT, COLOURS, INK, MUTED, inches, look, short


def scatter(points: list[list[float]], kinds: list[str], axes: list[str]) -> Canvas:
    """The first coordinate against each of the others."""
    places, names = np.array(points), sorted(set(kinds))
    canvas = Canvas((3.6 * (places.shape[1] - 1) + inches(names) + 0.7, 3.7), layout="constrained")
    for other, panel in enumerate(canvas.subplots(1, places.shape[1] - 1, squeeze=False)[0], 1):
        means = []
        for index, name in enumerate(names):
            (colour, marker), own = look(index), places[np.array(kinds) == name][:, [0, other]]
            panel.plot(*own.T, marker, color=colour, markersize=3, alpha=0.45, mew=0)
            centre = own.mean(axis=0)
            means += panel.plot(*centre, marker, color=colour, markersize=9, mec="white", zorder=3)
        panel.set(xlabel=axes[0], ylabel=axes[other])
        panel.grid()
    canvas.legend(means, short(names), loc="outside right center", ncols=-(-len(names) // 16))
    return canvas


def reliability(series: list[dict[str, Any]]) -> Canvas:
    canvas = Canvas((4.2, 4), layout="constrained")
    axes = canvas.subplots()
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.9, linestyle="--")
    for index, each in enumerate(reversed(series)):
        colour, marker = look(index)
        axes.plot(each["x"], each["values"], color=colour, marker=marker, label=each["name"])
    axes.set(xlabel="Probability of the leading emotion", ylabel="Right", aspect=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.legend(loc="lower right")
    return canvas


def null(scores: list[float], observed: float) -> Canvas:
    canvas = Canvas((5.4, 3), layout="constrained")
    axes = canvas.subplots()
    edges = np.histogram_bin_edges([*scores, observed], 40).tolist()
    axes.hist(scores, edges, color=ACCENT, label="Shuffled labels")
    axes.axvline(observed, color=COLOURS[1], linewidth=2, label="True labels")
    axes.set(xlabel="Balanced accuracy", ylabel="Shuffles")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="y")
    canvas.legend(loc="outside lower center", ncols=2)
    return canvas


def ranks(rows: list[str], columns: list[str], ranks: list[list[float | None]]) -> Canvas:
    """The first places are darkest."""
    grid = np.array(ranks, float)
    size = (inches(rows) + 1 + 0.45 * len(columns), 0.65 * inches(columns) + 0.6 + 0.22 * len(rows))
    canvas = Canvas(size, layout="constrained")
    axes, depth = canvas.subplots(), grid**-0.5
    axes.pcolormesh(depth, cmap="Blues", vmin=0, vmax=1, ec="white", linewidth=1.2)
    for row, column in np.argwhere(np.isfinite(grid)):
        ink, text = "white" if depth[row, column] > 0.6 else INK, f"{grid[row, column]:.0f}"
        axes.text(column + 0.5, row + 0.5, text, c=ink, ha="center", va="center", in_layout=False)
    axes.set_xticks(np.arange(len(columns)) + 0.5)
    axes.set_xticklabels(short(columns), rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(rows)) + 0.5, short(rows))
    axes.invert_yaxis()
    return canvas


KINDS: dict[str, Callable[..., Canvas]] = {
    "scatter": scatter,
    "reliability": reliability,
    "null": null,
    "ranks": ranks,
}
