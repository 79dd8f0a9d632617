"""Figures of estimates and their intervals.

A series is a dict of `values` and, where there are any, its `name` and the intervals' `low` and
`high` ends.
"""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter, ScalarFormatter

from analysis.reports.figures.style import ACCENT, MUTED, inches, look, short

Series = dict[str, Any]


def _floats(series: Series, *keys: str) -> list[Any]:
    return [np.array(series[key], float) for key in keys]


def _legend(canvas: Canvas, series: Sequence[Series]) -> None:
    if len(series) > 1:
        looks = map(look, range(len(series)))
        keys = [Line2D([], [], color=colour, marker=marker) for colour, marker in looks]
        names = short([each.get("name", "") for each in series])
        across = max(1, int(canvas.get_figwidth() / (inches(names) + 0.7)))
        canvas.legend(keys, names, loc="outside lower center", ncols=min(len(series), across))


def _dots(
    axes: Axes,
    count: int,
    series: Sequence[Series],
    limits: Sequence[float] | None,
    reference: float | None,
) -> None:
    step = min(0.25, 0.7 / len(series))
    for index, each in enumerate(series):
        colour, marker = look(index)
        places = np.arange(count) + step * (index - (len(series) - 1) / 2)
        if each.get("low") is not None:
            low, high = _floats(each, "low", "high")
            ends = np.column_stack([low, high, np.full(count, np.nan)]).ravel()
            axes.plot(ends, places.repeat(3), color=colour, linewidth=1.3)
        axes.plot(*_floats(each, "values"), places, marker, color=colour, markersize=4.5)
    if reference is not None:
        axes.axvline(reference, color=MUTED, linewidth=0.9, linestyle="--", zorder=1)
    if limits:
        margin = 0.04 * (limits[1] - limits[0]) or 0.5
        axes.set_xlim(limits[0] - margin, limits[1] + margin)
    axes.set_ylim(count - 0.4, -0.6)
    axes.grid(axis="x")


def _height(labels: Sequence[str], series: Sequence[Series]) -> float:
    return len(labels) * max(0.22, 0.11 * len(series) + 0.08)


def dots(
    labels: list[str],
    series: list[Series],
    axis: str,
    *,
    limits: Sequence[float] | None = None,
    reference: float | None = None,
    percent: bool = False,
) -> Canvas:
    """A row a label, and in it a dot with its interval for each series. `reference` is dashed."""
    size = (inches(labels) + 4, _height(labels, series) + 0.9 + 0.3 * (len(series) > 1))
    canvas = Canvas(size, layout="constrained")
    axes = canvas.subplots()
    _dots(axes, len(labels), series, limits, reference)
    axes.set_yticks(range(len(labels)), short(labels))
    axes.set_xlabel(axis)
    if percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(canvas, series)
    return canvas


def panels(labels: list[str], panels: list[dict[str, Any]]) -> Canvas:
    """Small multiples of `dots`.

    A panel has a `title` and `series`, and may have `limits`, a `reference` and the words at the
    scale's two `ends`.
    """
    down = -(-len(panels) // 4)
    across = -(-len(panels) // down)
    first = panels[0]["series"]
    size = (
        inches(labels) + 0.3 + (2.2 if across > 2 else 2.8) * across,
        down * (0.9 + 0.85 * _height(labels, first)) + 0.3 * (len(first) > 1),
    )
    canvas = Canvas(size, layout="constrained")
    for index, panel in enumerate(panels):
        axes = canvas.add_subplot(down, across, index + 1)
        limits = panel.get("limits")
        _dots(axes, len(labels), panel["series"], limits, panel.get("reference"))
        named = [] if index % across else labels
        axes.set_yticks(range(len(named)), short(named))
        axes.set_title(textwrap.fill(short([panel["title"]], 60)[0], 26))
        if limits and any(panel.get("ends", ())):
            points = np.linspace(limits[0], limits[1], 5)
            texts = [f"{point:g}" for point in points]
            for place, end in zip((0, -1), short(panel["ends"], 30), strict=True):
                texts[place] += f"\n{textwrap.fill(end, 10, break_long_words=False)}"
            axes.set_xticks(points, texts, fontsize=7.5)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    _legend(canvas, first)
    return canvas


def lines(
    x: list[float],
    series: list[Series],
    xlabel: str,
    ylabel: str,
    *,
    limits: Sequence[float] | None = None,
    reference: float | None = None,
    percent: bool = False,
    log_x: bool = False,
) -> Canvas:
    """A line with its band for each series, which may bring an `x` of its own."""
    canvas = Canvas((5.4, 3.2 + 0.2 * -(-len(series) // 3)), layout="constrained")
    axes = canvas.subplots()
    for index, each in enumerate(series):
        colour, marker = look(index)
        along = each.get("x", x)
        if each.get("low") is not None:
            low, high = _floats(each, "low", "high")
            axes.fill_between(along, low, high, color=colour, alpha=0.15, linewidth=0)
        every = -(-len(along) // 12)
        (values,) = _floats(each, "values")
        axes.plot(along, values, color=colour, marker=marker, markersize=4, markevery=every)
    if reference is not None:
        axes.axhline(reference, color=MUTED, linewidth=0.9, linestyle="--", zorder=1)
    if log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.minorticks_off()
    elif all(float(each).is_integer() for each in x):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=xlabel, ylabel=ylabel, ylim=limits)
    axes.grid(axis="y")
    _legend(canvas, series)
    return canvas


def histogram(
    edges: list[float], counts: list[int], xlabel: str, ylabel: str, reference: float | None = None
) -> Canvas:
    canvas = Canvas((5, 2.8), layout="constrained")
    axes = canvas.subplots()
    axes.stairs(counts, edges, fill=True, color=ACCENT)
    if reference is not None:
        axes.axvline(reference, color=MUTED, linewidth=0.9, linestyle="--")
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="y")
    return canvas
