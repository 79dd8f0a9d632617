"""Figures drawn from a report's data."""

import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.reports.model import Figure

INK, FAINT, ACCENT = "#22272e", "#d5d9de", "#1f5f8b"

_STYLE: "dict[mpl.typing.RcKeyType, object]" = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # labels are users' text
    "svg.fonttype": "none",  # text stays text, in any script that the reader's fonts have
    "svg.hashsalt": "kinesphere",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(
        ("axes.spines.top", "axes.spines.right", "axes.spines.left", "axes.spines.bottom"), False
    ),
}


def _short(labels: list[str]) -> list[str]:
    return [label if len(label) <= 22 else f"{label[:21]}…" for label in labels]


def _confusion(rows: list[str], columns: list[str], counts: list[list[int]], given: str) -> Canvas:
    totals = np.sum(counts, axis=1, keepdims=True)
    shares = 100 * np.array(counts) / totals
    size = (max(4.5, 2 + 0.42 * len(columns)), 1.6 + 0.42 * len(rows))
    canvas = Canvas(size, layout="constrained")
    axes = canvas.subplots()
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=100, edgecolors="white", linewidth=1.5)
    for (row, column), share in np.ndenumerate(shares):
        hit = rows[row] == columns[column]
        if share or hit:
            colour, weight = "white" if share > 60 else INK, "bold" if hit else "normal"
            place = (column + 0.5, row + 0.5)
            axes.text(*place, f"{share:.0f}", ha="center", va="center", c=colour, weight=weight)
    axes.set_xticks(np.arange(len(columns)) + 0.5)
    axes.set_xticklabels(_short(columns), rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(rows)) + 0.5, _short(rows))
    axes.set(xlabel=given, ylabel="Intended")
    axes.invert_yaxis()
    return canvas


def _profiles(emotions: list[str], cues: list[list[str]], means: list[list[float]]) -> Canvas:
    across = min(4, len(cues))
    down = -(-len(cues) // across)
    canvas = Canvas((1.2 + 2.2 * across, down * (1 + 0.2 * len(emotions))), layout="constrained")
    panels = canvas.subplots(down, across, sharey=True, squeeze=False).ravel()
    places = np.arange(len(emotions))
    for axes, (prompt, low, high), values in zip(panels, cues, np.transpose(means), strict=False):
        axes.vlines([1, 2, 3, 4, 5], -0.6, len(emotions) - 0.4, color=FAINT, linewidth=0.7)
        axes.hlines(places, 3, values, color=ACCENT, linewidth=1.5)
        axes.plot(values, places, "o", color=ACCENT, markersize=5)
        ends = [f"{point}\n{textwrap.fill(end, 10)}" for point, end in ((1, low), (5, high))]
        axes.set_xticks([1, 2, 3, 4, 5], [ends[0], "2", "3", "4", ends[1]], fontsize=7.5)
        axes.set_yticks(places, _short(emotions))
        axes.set(xlim=(0.4, 5.6), ylim=(len(emotions) - 0.4, -0.6))
        axes.set_title(prompt, fontsize=9, weight="bold")
    for unused in panels[len(cues) :]:
        unused.remove()
    return canvas


KINDS: dict[str, Callable[..., Canvas]] = {"confusion": _confusion, "profiles": _profiles}


def draw(figure: Figure, made_up: str, out: Path) -> None:
    """The notice on made-up data is part of the picture, so that it goes wherever that does."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = KINDS[figure.kind](**figure.data)
        if made_up:
            canvas.suptitle(made_up, fontsize=8, color="#8a4b00")
        canvas.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
