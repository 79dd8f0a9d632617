"""How each emotion moves, over all actions and in each (Fourati 11.1)."""

import numpy as np
import pandas as pd

from analysis.learning.clips import Clips
from analysis.learning.describing import Profiles, profiles
from analysis.learning.scoring import Progress
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table

SHOWN, NAMED = 12, 3  # features in a figure, and in an emotion's sentence
FORMATS = {"Mean": ".3g", "p": "p"}
MOST_LINES = 8  # actions in one figure


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    found, unit, classes = profiles(clips.table, clips.folds), clips.grouping, clips.folds.classes
    top = found.telling[:SHOWN]
    origin = f"each {unit}'s own average" if found.centred else "the average of all clips"
    text = (
        f"Each profile is in standard deviations from {origin}, with 95% intervals over "
        f"{unit}s. The figure has the {len(top)} features that set the emotions furthest apart, "
        "for their intervals. They were picked from many, which flatters them."
    )
    panels = [
        {"title": clips.names[at], "series": [_series("", found, at)], "reference": 0} for at in top
    ]
    caption = f"Each emotion's shift from {origin}, in standard deviations."
    figure = Figure("profiles", "panels", caption, {"labels": classes, "panels": panels})
    marks = {name: _marks(found, row, clips.names) for row, name in enumerate(classes)}
    rows = [[name, *(", ".join(side) or "none" for side in sides)] for name, sides in marks.items()]
    note = "The largest shifts that stand at a false discovery rate of 5% over all comparisons."
    columns, count = ["Emotion", "Higher", "Lower"], int(found.marked.sum())
    text += f" At a false discovery rate of 5%, {count:,} of {found.p.size:,} shifts stand."
    tables = [
        Table("marks", "What marks each emotion", columns, rows, [""] * 3, note, count > 0),
        Table.of("profiles", "Every feature and emotion", _frame(clips, found), FORMATS),
    ]
    sections = [Section("All actions", text, [figure], tables)]
    parts, reasons = clips.each_action()
    if len(parts) > 1:
        sections.append(_by_action(clips, parts, top[:8], reasons))
    return Report("Emotion profiles", sections, {"telling": [clips.names[at] for at in top]})


def _series(name: str, found: Profiles, feature: int) -> dict[str, object]:
    shift, half = found.shift[:, feature], found.margin[:, feature]
    return {"name": name, "values": shift, "low": shift - half, "high": shift + half}


def _marks(found: Profiles, row: int, names: list[str]) -> list[list[str]]:
    sure = (np.where(found.marked[row], sign * found.shift[row], 0) for sign in (1, -1))
    return [[names[at] for at in np.argsort(-side)[:NAMED] if side[at] > 0] for side in sure]


def _frame(clips: Clips, found: Profiles) -> pd.DataFrame:
    order, classes = found.telling, clips.folds.classes
    features = [clips.features[at] for at in order for _ in classes]
    low, high = found.shift - found.margin, found.shift + found.margin
    values = {"Mean": found.mean, "Shift": found.shift, "Low": low, "High": high, "p": found.p}
    return pd.DataFrame(
        {
            "Feature": [each.name for each in features],
            "Emotion": classes * len(order),
            "Unit": [each.unit for each in features],
            **{name: each[:, order].T.ravel() for name, each in values.items()},
        }
    )


def _by_action(
    clips: Clips, parts: dict[str, Clips], top: np.ndarray, reasons: dict[str, str]
) -> Section:
    frames = {name: _frame(part, profiles(part.table, part.folds)) for name, part in parts.items()}
    every = pd.concat(frames, names=["Action", None]).droplevel(1)
    shifts = every.set_index(["Feature", "Emotion"], append=True)["Shift"]
    classes = clips.folds.classes
    largest = sorted(parts, key=lambda name: -len(parts[name]))[:MOST_LINES]
    panels = [
        {
            "title": clips.names[at],
            "series": [
                {"name": action, "values": shifts[action][clips.names[at]].reindex(classes)}
                for action in sorted(largest)
            ],
            "reference": 0,
        }
        for at in top
    ]
    caption = "The leading features again, in each action's own standard deviations."
    text = "Where the actions' dots agree, the mark belongs to the emotion and not to the action."
    figure = Figure("by-action", "panels", caption, {"labels": classes, "panels": panels})
    table = Table.of("by-action", "Every action, feature and emotion", every, FORMATS)
    return Section("Each action", text + w.passed_over(reasons), [figure], [table])
