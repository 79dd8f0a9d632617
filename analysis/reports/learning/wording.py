"""Phrases, table cells and figure series that the classifier reports share."""

from collections.abc import Iterable, Mapping
from typing import Any

from analysis.learning.clips import Clips
from analysis.learning.intervals import Estimate
from analysis.reports.model import Figure
from analysis.reports.wording import listed

SCORE = ["Balanced accuracy", "Low", "High"]
GAIN = ["Difference", "Difference, low", "Difference, high"]


def share(found: Estimate) -> str:
    return f"{found.value:.1%} (95% interval {found.low:.1%} to {found.high:.1%})"


def points(found: Estimate) -> str:
    value, low, high = (f"{100 * each:+z.1f}" for each in cells(found))
    return f"{value} points (95% interval {low} to {high})"


def probability(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def cells(found: Estimate) -> list[float]:
    return [found.value, found.low, found.high]


def series(name: str, estimates: Iterable[Estimate]) -> dict[str, Any]:
    values, low, high = zip(*map(cells, estimates), strict=True)
    return {"name": name, "values": values, "low": low, "high": high}


def scores_figure(
    name: str, clips: Clips, labels: list[str], lines: list[dict[str, Any]], chance: float | None
) -> Figure:
    caption = f"Balanced accuracy, with 95% intervals over {clips.grouping}s."
    data = {"labels": labels, "series": lines, "axis": "Balanced accuracy", "percent": True}
    ends = (end for line in lines for end in line.get("high", line["values"]))
    data["limits"] = [0, max(*ends, chance or 0)]
    dashed = " The dashed line is chance." * (chance is not None)
    return Figure(name, "dots", caption + dashed, {**data, "reference": chance})


def chance(clips: Clips) -> float:
    return 1 / len(clips.folds.classes)


def unless_above_chance(found: Estimate, clips: Clips, what: str) -> str:
    if found.low > chance(clips):
        return ""
    return f" That is not clearly above chance, so do not take {what} for a finding."


def passed_over(reasons: Mapping[str, str]) -> str:
    """A paragraph on the actions that could not be analysed, or nothing."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        by_reason.setdefault(reason, []).append(name)
    return "".join(f"\n\nLeft out: {listed(names)}. {why}" for why, names in by_reason.items())
