"""Figures made of coloured cells."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.reports.figures.style import INK, inches, short

MOST_WRITTEN = 400  # cells; in a larger grid the numbers could not be read


def heatmap(
    rows: list[str],
    columns: list[str],
    values: Sequence[Sequence[float | None]],
    *,
    limits: Sequence[float] | None = None,
    diverging: bool = False,
    spec: str = ".2f",
    bold: Sequence[Sequence[bool]] | None = None,
    xlabel: str = "",
    ylabel: str = "",
    zeros: bool = True,
) -> Canvas:
    """Each cell shows its value, so the caption says what the values are.

    `diverging` runs from blue through white, in the middle of `limits`, to red.
    """
    grid = np.array(values, float).reshape(len(rows), len(columns))
    known = grid[np.isfinite(grid)]
    reach = float(np.abs(known).max(initial=0)) or 1.0
    low, high = limits or (-reach if diverging else min(0, known.min(initial=0)), reach)
    heavy = np.zeros(grid.shape, bool) if bold is None else np.array(bold, bool)
    written = grid.size <= MOST_WRITTEN
    wide = max(0.42, 0.085 * len(format(-reach, spec)) + 0.08) if written else 0.22
    tall = 0.4 if len(rows) <= 10 else 0.25
    size = (
        max(3.6, inches(rows) + 0.7 + wide * len(columns) + 0.8 * (not written)),
        0.65 * inches(columns) + 0.8 + tall * len(rows),
    )
    canvas = Canvas(size, layout="constrained")
    axes = canvas.subplots()
    colours = "RdBu_r" if diverging else "Blues"
    mesh = axes.pcolormesh(grid, cmap=colours, vmin=low, vmax=high, ec="white", linewidth=1.2)
    if written:
        depth = (grid - low) / (high - low)
        dark = np.abs(depth - 0.5) > 0.33 if diverging else depth > 0.6
        for (row, column), value in np.ndenumerate(grid):
            if np.isfinite(value) and (zeros or value or heavy[row, column]):
                axes.text(
                    column + 0.5,
                    row + 0.5,
                    format(value, f"z{spec}"),
                    ha="center",
                    va="center_baseline",
                    c="white" if dark[row, column] else INK,
                    weight="bold" if heavy[row, column] else "normal",
                    in_layout=False,
                )
    else:
        canvas.colorbar(mesh, shrink=0.5)
    axes.set_xticks(np.arange(len(columns)) + 0.5)
    axes.set_xticklabels(short(columns), rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(rows)) + 0.5, short(rows))
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.invert_yaxis()
    return canvas


def confusion(
    rows: list[str],
    columns: list[str],
    counts: Sequence[Sequence[float]],
    given: str,
    truth: str = "Intended",
) -> Canvas:
    """In per cent of each row. `given` names the columns, such as "Perceived"."""
    totals = np.sum(counts, axis=1, keepdims=True)
    shares = 100 * np.array(counts) / np.where(totals, totals, np.nan)
    hits = [[row == column for column in columns] for row in rows]
    return heatmap(
        rows,
        columns,
        shares.tolist(),
        limits=(0, 100),
        spec=".0f",
        bold=hits,
        xlabel=given,
        ylabel=truth,
        zeros=False,
    )
