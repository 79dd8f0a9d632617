"""Which features a forest leans on, overall and for each emotion (Fourati 10.6)."""

import numpy as np
import pandas as pd

from analysis.learning import importance, intervals
from analysis.learning.clips import Clips
from analysis.learning.forest import Forest
from analysis.learning.importance import Importance
from analysis.learning.scoring import Progress
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.wording import listed

SHOWN = 20


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    table, folds, unit = clips.table, clips.folds, clips.grouping
    unseen = importance.on_unseen(table, folds, options.trees, options.seed, progress)
    forest = Forest(options.trees, options.seed).fit(table, folds.truth)
    seen, half = importance.out_of_bag(forest, table, folds), intervals.margin(unseen.by_group)
    worth = {
        "Unseen": unseen.overall,
        "Low": unseen.overall - half,
        "High": unseen.overall + half,
        "Out of bag": seen.overall,
    }
    frame = 100 * pd.DataFrame(worth, pd.Index(clips.names, name="Feature"))
    frame["Rank out of bag"] = frame["Out of bag"].rank(method="min", ascending=False).astype(int)
    frame["Definition"] = [feature.definition for feature in clips.features]
    frame = frame.sort_values("Unseen", ascending=False, kind="stable")
    top, score = frame.head(SHOWN), intervals.score(folds, unseen.predicted)
    text = (
        f"On unseen {unit}s the forest leans most on {listed(top.index[:3])}. For "
        f"{int((frame['Low'] > 0).sum())} of the {len(frame)} features the interval lies above "
        f"zero; among useless features, about one in forty would. The forest's balanced accuracy "
        f"is {w.share(score)}, where chance is {w.chance(clips):.1%}."
        f"{w.unless_above_chance(score, clips, 'this ranking')}\n\n"
        "Importance is the balanced accuracy that a single tree loses, on average, when a clip "
        "takes that feature's value from another clip. Correlated features share their credit. "
        f"Out of bag, as in the thesis, a feature also gains by telling the {unit}s apart."
    )
    lines = [
        {
            "name": f"Unseen {unit}s",
            "values": top["Unseen"],
            "low": top["Low"],
            "high": top["High"],
        },
        {"name": "Out of bag", "values": top["Out of bag"]},
    ]
    data = {"labels": top.index, "series": lines, "axis": "Points lost", "reference": 0}
    caption = f"The {len(top)} most important features, with 95% intervals over {unit}s."
    figure = Figure("importance", "dots", caption, data)
    every = Table.of("importance", "Every feature's importance, in points", frame, "z.2f")
    by_emotion = Section(
        "By emotion",
        "The recall of each emotion that a tree loses without the feature. Each map has the "
        "features that matter most to some emotion.",
    )
    for name, found in ((f"on unseen {unit}s", unseen), ("out of bag", seen)):
        add_by_emotion(by_emotion, name, found, clips.names, folds.classes)
    summary = {"balanced_accuracy": score.value, "most_important": list(top.index)}
    sections = [Section("Overall", text, [figure], [every]), by_emotion]
    return Report("Feature importance", sections, summary)


def add_by_emotion(
    section: Section, scope: str, found: Importance, names: list[str], classes: list[str]
) -> None:
    frame = 100 * pd.DataFrame(found.by_class, pd.Index(names, name="Feature"), classes)
    ranks = frame.rank(method="first", ascending=False).min(axis=1).to_numpy()
    leading = np.lexsort((-found.overall, ranks))[:SHOWN]
    top = frame.iloc[leading[np.argsort(-found.overall[leading], kind="stable")]]
    data = {"rows": top.index, "columns": classes, "values": top, "diverging": True, "spec": ".1f"}
    caption = f"Points of recall lost, {scope}"
    section.figures.append(Figure(f"by-emotion-{scope}", "heatmap", f"{caption}.", data))
    section.tables.append(Table.of(f"by-emotion-{scope}", caption, frame, "z.2f"))
