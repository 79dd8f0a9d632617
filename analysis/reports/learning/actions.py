"""A forest for each action, for each group of actions and for all (Fourati 9.3)."""

from functools import partial

import numpy as np
import pandas as pd

from analysis.learning import intervals
from analysis.learning.clips import EVERY_ACTION, Clips
from analysis.learning.forest import Forest
from analysis.learning.scoring import Progress, Steps, probabilities
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.learning.recognition import gap_explained
from analysis.reports.model import Figure, Report, Section, Table


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    (single, reasons), (groups, more) = clips.each_action(), clips.parts(options.action_groups)
    parts, reasons = {**single, **groups, EVERY_ACTION: clips}, reasons | more
    steps, unit = Steps(len(parts), progress), clips.grouping
    make = partial(Forest, options.trees, options.seed)
    unseen, seen, rows, recalls = {}, {}, [], {}
    for name, part in parts.items():
        folds = part.folds
        predicted = probabilities(make, part.table, folds, steps.part()).argmax(axis=1)
        unseen[name] = intervals.score(folds, predicted)
        bagged = make().fit(part.table, folds.truth).out_of_bag(part.table)
        seen[name], right = intervals.score(folds, bagged), predicted == folds.truth
        recalls[name] = pd.Series(right).groupby(np.array(part.rows["label"])).mean()
        p = intervals.shuffle_test(folds, predicted, options.seed)
        counts = [len(part), len(folds.groups), w.chance(part)]
        rows.append([name, *counts, *w.cells(unseen[name]), p, right.mean(), seen[name].value])
    columns = ["Actions", "Clips", f"{unit.capitalize()}s", "Chance", *w.SCORE, "p", "Accuracy"]
    formats = ["", ",d", ",d", *[".1%"] * 4, "p", ".1%", ".1%"]
    table = Table("forests", "Each forest", [*columns, "Out of bag"], rows, formats, unfolded=True)
    table.note = "“Low” and “High” end the 95% interval. Out of bag is balanced too."
    text = (
        f"Over all actions, the balanced accuracy on unseen {unit}s is "
        f"{w.share(unseen[EVERY_ACTION])}, and {seen[EVERY_ACTION].value:.1%} out of bag."
    )
    if single:
        best = max(single, key=lambda name: unseen[name].value - w.chance(parts[name]))
        text += f" The action furthest above chance is {best}, at {w.share(unseen[best])}."
    text += f"\n\n{gap_explained(unit)}{w.passed_over(reasons)}"
    lines = [w.series(f"Unseen {unit}s", unseen.values()), w.series("Out of bag", seen.values())]
    lines.append({"name": "Chance", "values": [w.chance(part) for part in parts.values()]})
    figure = w.scores_figure("forests", clips, list(parts), lines, None)
    by_emotion = recall_section(pd.DataFrame(recalls).T.rename_axis("Actions"), unit)
    summary = {
        "balanced_accuracy": unseen[EVERY_ACTION].value,
        "chance": w.chance(clips),
        "by_action": {name: score.value for name, score in unseen.items()},
    }
    sections = [Section("Each action's forest", text, [figure], [table]), by_emotion]
    return Report("Forests by action", sections, summary)


def recall_section(recalls: pd.DataFrame, unit: str) -> Section:
    """`recalls` has a row a forest and a column an emotion."""
    data = {"rows": recalls.index, "columns": recalls.columns, "values": 100 * recalls}
    figure = Figure(
        "recall", "heatmap", "Recall, in per cent.", {**data, "limits": [0, 100], "spec": ".0f"}
    )
    text = f"The share of each emotion's clips that each forest names rightly, on unseen {unit}s."
    return Section("By emotion", text, [figure], [Table.of("recall", "Recall", recalls, ".1%")])
