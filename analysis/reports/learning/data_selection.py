"""Dropping the portrayals that forest and raters both missed (Fourati 10.1)."""

import numpy as np
import pandas as pd

from analysis.learning import intervals
from analysis.learning.clips import EVERY_ACTION, Clips
from analysis.learning.outliers import select_data
from analysis.learning.scoring import Folds, Progress, Steps, balanced_accuracy
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table
from labs.errors import InputError


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    unit = clips.grouping
    whole = unit == "action" or clips.rows["action"].nunique() == 1
    parts, reasons = ({EVERY_ACTION: clips}, {}) if whole else clips.each_action()
    few = f"Selecting inside each training fold needs clips of at least three {unit}s."
    reasons |= {name: few for name, part in parts.items() if len(part.folds.groups) < 3}
    if not (parts := {name: part for name, part in parts.items() if name not in reasons}):
        raise InputError(f"No action has enough clips. {next(iter(reasons.values()))}")
    steps, frames = Steps(len(parts), progress), []
    for part in parts.values():
        recognised, names = part.rows["recognised"].to_numpy(float), [*part.folds.classes, ""]
        found = select_data(
            part.table, part.folds, recognised, options.trees, options.seed, steps.part()
        )
        labels = {k: np.take(names, v) for k, v in vars(found).items() if k != "kept"}
        frames.append(part.rows.assign(kept=found.kept, **labels))
    rows = pd.concat(frames)
    folds, kept = Folds.of(list(rows["label"]), list(rows["group"]), unit), rows["kept"].to_numpy()
    with_all, with_kept, among_kept = (
        pd.Index(folds.classes).get_indexer(pd.Index(rows[key]))
        for key in ("with_all", "with_kept", "among_kept")
    )
    scores = {
        "Trained on all clips": intervals.score(folds, with_all),
        "Trained on selected clips": intervals.score(folds, with_kept),
    }
    before, after = scores.values()
    gain = intervals.gain(folds, with_kept, with_all)
    text = (
        f"Selection keeps {kept.mean():.0%} of {len(rows):,} clips. With each action's forest "
        f"trained only on clips selected within its training fold, the balanced accuracy on all "
        f"clips of unseen {unit}s goes from {before.value:.1%} to {after.value:.1%}: "
        f"{w.points(gain)}."
    )
    if kept.any():
        text += (
            "\n\nScored as in the thesis, out of bag among the clips that are left, it is "
            f"{balanced_accuracy(folds.truth[kept], among_kept[kept]):.1%}. That figure is "
            "circular, since the clips were kept for being recognised."
        )
    figure = w.scores_figure("scores", clips, list(scores), [w.series("", scores.values())], None)
    cells = [[name, *w.cells(score)] for name, score in scores.items()]
    table = Table("scores", "Both scores", ["Forests", *w.SCORE], cells, ["", *[".1%"] * 3])
    summary = {"kept": kept.mean(), "with_all": before.value, "with_selected": after.value}
    effect = Section("Effect on recognition", text + w.passed_over(reasons), [figure], [table])
    return Report("Data selection", [effect, _kept(rows, unit)], summary)


def _kept(rows: pd.DataFrame, unit: str) -> Section:
    titles = {"group": unit.capitalize(), "action": "Action", "label": "Emotion"}
    shares = rows.pivot_table("kept", "action", "label").rename_axis("Action")
    rows = rows.assign(right=rows["with_all"] == rows["label"])
    cells = rows.groupby(list(titles)).agg(
        Clips=("kept", "size"),
        Forest=("right", "mean"),
        Raters=("recognised", "mean"),
        Kept=("kept", "all"),
    )
    text = (
        f"One {unit}'s clips of one emotion in one action go together. They are dropped if a "
        f"forest that never saw the {unit} misses more than half, and the raters miss most of "
        f"those that they rated. Of {len(cells):,} such sets, {(~cells['Kept']).sum():,} are "
        f"dropped. Those with no ratings stay; there are {cells['Raters'].isna().sum():,}. "
        "The corpus itself is not changed."
    )
    data = {"rows": shares.index, "columns": shares.columns, "values": 100 * shares}
    figure = Figure(
        "kept", "heatmap", "Clips kept, in per cent.", {**data, "limits": [0, 100], "spec": ".0f"}
    )
    listing = cells.sort_values("Kept", kind="stable").rename_axis(list(titles.values()))
    table = Table.of("portrayals", "Each set, and the share recognised", listing, ".0%")
    return Section("What is kept", text, [figure], [table])
