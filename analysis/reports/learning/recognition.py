"""How well a method recognises the emotions of unseen actors (Fourati 9.3)."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.learning import intervals
from analysis.learning.clips import Clips
from analysis.learning.forest import Forest
from analysis.learning.methods import METHODS
from analysis.learning.scoring import Progress, Steps, balanced_accuracy, probabilities
from analysis.learning.trees import Indices
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.wording import listed


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    make, folds = partial(METHODS[options.method].make, options.seed, options.trees), clips.folds
    steps = Steps(1 + (compares := options.method == "svm"), progress)
    predicted = probabilities(make, clips.table, folds, steps.part()).argmax(axis=1)
    found = scored(clips, options, predicted)
    if compares:
        from analysis.reports.learning.svm import sections

        found.sections += sections(clips, predicted, options.seed, found.summary, steps.part())
    if isinstance(forest := make(), Forest):
        forest.fit(clips.table, folds.truth)
        found.sections.append(_out_of_bag(clips, forest, found.summary))
    return found


def scored(clips: Clips, options: Options, predicted: Indices) -> Report:
    """`predicted` comes from models that never saw the clip's group."""
    folds, unit = clips.folds, clips.grouping
    score, right = intervals.score(folds, predicted), predicted == folds.truth
    p = intervals.shuffle_test(folds, predicted, options.seed)
    summary = {
        "method": options.method,
        "accuracy": float(right.mean()),
        "balanced_accuracy": score.value,
        "interval": [score.low, score.high],
        "chance": w.chance(clips),
        "p_value": p,
        "folds": folds.count,
        "scheme": folds.scheme,
    }
    text = (
        f"On {unit}s that it never saw, {METHODS[options.method].title} has a balanced accuracy "
        f"of {w.share(score)}, where chance is {w.chance(clips):.1%}. A permutation test, with "
        f"labels shuffled within {unit}s, gives {w.probability(p)}.\n\n"
        "Balanced accuracy is the mean of the emotions' recalls. Counting clips instead, "
        f"{right.mean():.1%} are right; always naming the commonest emotion would give "
        f"{np.bincount(folds.truth).max() / len(right):.1%}. Each clip was judged alone, in "
        f"{folds.count} folds over {len(folds.groups)} {unit}s."
    )
    if options.method == "svm":
        from analysis.learning.svm import MOST_LEARNT

        if len(clips) > MOST_LEARNT:
            text += f" Each machine learnt from {MOST_LEARNT:,} clips at most, drawn by emotion."
    if folds.single_group_classes:
        text += f" Shown by one {unit} only, and so never named rightly: "
        text += f"{listed(folds.single_group_classes)}."
    sections = [_confusion(clips, predicted, text), _breakdown(clips, predicted)]
    return Report(f"Recognition: {options.method}", sections, summary)


def _confusion(clips: Clips, predicted: Indices, text: str) -> Section:
    folds, truth = clips.folds, clips.labelled_by.capitalize()
    size = len(folds.classes)
    counts = np.bincount(folds.truth * size + predicted, minlength=size**2).reshape(size, size)
    frame = pd.DataFrame(counts, pd.Index(folds.classes, name=truth), folds.classes)
    hits = pd.Series(np.diag(counts), frame.index)
    scores = {
        "Clips": frame.sum(axis=1),
        "Recall": hits / frame.sum(axis=1),
        "Precision": hits / frame.sum(axis=0),
    }
    caption = f"Predicted against {clips.labelled_by} emotion"
    axes = {"rows": folds.classes, "columns": folds.classes, "given": "Predicted", "truth": truth}
    figure = Figure(
        "confusion", "confusion", f"{caption}, in per cent of each row.", {**axes, "counts": counts}
    )
    tables = [
        Table.of("recall", "Recall and precision", pd.DataFrame(scores, frame.index), ".1%"),
        Table.of("confusion", f"{caption}, in clips", frame),
    ]
    return Section(f"Unseen {clips.grouping}s", text, [figure], tables)


def _breakdown(clips: Clips, predicted: Indices) -> Section:
    truth, figures, tables = clips.folds.truth, [], []
    keys = {clips.grouping: "group"}
    if len(clips.actions) > 1:
        keys.setdefault("action", "action")
    for unit, key in keys.items():
        rows: list[list[Any]] = [
            [
                *(name or "(none)", len(at), len(set(truth[at]))),
                *(np.mean(truth[at] == predicted[at]), balanced_accuracy(truth[at], predicted[at])),
            ]
            for name, at in sorted(clips.rows.groupby(key).indices.items())
        ]
        columns = [unit.capitalize(), "Clips", "Emotions", "Accuracy", "Balanced accuracy"]
        tables.append(
            Table(f"by-{unit}", f"By {unit}", columns, rows, ["", ",d", ",d", ".1%", ".1%"])
        )
        data = {
            "labels": [row[0] for row in rows],
            "series": [{"values": [row[-1] for row in rows]}],
            "axis": "Balanced accuracy",
            "limits": [0, max(w.chance(clips), *(row[-1] for row in rows))],
            "reference": w.chance(clips),
            "percent": True,
        }
        caption = f"Each {unit}'s score, over the emotions that it has. The dashed line is chance."
        figures.append(Figure(f"by-{unit}", "dots", caption, data))
    return Section(f"By {listed(keys)}", "The same predictions, split up.", figures, tables)


def _out_of_bag(clips: Clips, forest: Forest, summary: dict[str, Any]) -> Section:
    seen, truth, unit = forest.out_of_bag(clips.table), clips.folds.truth, clips.grouping
    balanced, plain = balanced_accuracy(truth, seen), float(np.mean(seen == truth))
    summary |= {"out_of_bag": plain, "out_of_bag_balanced": balanced}
    gap = 100 * (balanced - summary["balanced_accuracy"])
    text = (
        f"Out of bag, which is the thesis's measure, the balanced accuracy is {balanced:.1%} and "
        f"the accuracy {plain:.1%}. The former is {abs(gap):.1f} points "
        f"{'above' if gap >= 0 else 'below'} the score on unseen {unit}s.\n\n{gap_explained(unit)}"
    )
    return Section("Out of bag", text)


def gap_explained(unit: str) -> str:
    return (
        "Out of bag, a clip is judged by trees that did not train on it, but did train on other "
        f"clips of the same {unit}, often repeats of the same portrayal. Whatever that gains is "
        f"knowledge of these {unit}s, and is not to be expected for a new one. Without repeats "
        f"it can lose instead, since the {unit}'s other clips all have other emotions."
    )
