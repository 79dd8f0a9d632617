"""Bernhardt's experiments: personal bias, kernels, feature sets and selection (5.4, 5.5)."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from analysis.learning import bias, intervals
from analysis.learning.auto.scaling import Scaling
from analysis.learning.clips import Clips
from analysis.learning.correlation import Indices, select, select_each
from analysis.learning.scoring import Floats, Folds, Progress, Steps, held_out, probabilities
from analysis.learning.svm import KERNELS, VIEWS, Svm
from analysis.reports.learning import wording as w
from analysis.reports.model import Section, Table
from analysis.reports.wording import counted
from labs.errors import InputError

_UNEVEN = 0.1  # of an actor's clips would need another emotion for the mix to be the corpus's
_COMPARED_FOLDS, _NAMED = 6, 8


def sections(
    clips: Clips, raw: Indices, seed: int, summary: dict[str, Any], progress: Progress
) -> list[Section]:
    """`raw` are the held-out predictions from features as measured. It adds to `summary`."""
    try:
        return _experiments(clips, raw, seed, summary, progress)
    except InputError:
        text = f"Each {clips.grouping} has too few clips to compare bias, kernels or feature sets."
        return [Section("Comparisons", text)]


def _experiments(
    clips: Clips, raw: Indices, seed: int, summary: dict[str, Any], progress: Progress
) -> list[Section]:
    folds, steps = clips.folds, Steps(len(KERNELS) + len(VIEWS) + 1, progress)
    table, personal = clips.table, clips.grouping == "actor"
    if personal:
        table = bias.unbiased(table, folds.group, clips.rows["action"].to_numpy(str))
    state = "with personal bias removed" if personal else "with features as measured"

    def predict(over: Folds = folds, **how: str) -> Indices:
        found = probabilities(partial(Svm, seed, **how), table, over, steps.part())
        return np.asarray(found.argmax(axis=1))

    removed, fewer = predict() if personal else raw, folds.at_most(_COMPARED_FOLDS)
    usual = removed if fewer.count == folds.count else predict(fewer)
    kernels = {"rbf": usual} | {k: predict(fewer, kernel=k) for k in KERNELS if k != "rbf"}
    views = {VIEWS["selected"]: usual}
    views |= {name: predict(fewer, view=key) for key, name in VIEWS.items() if key != "selected"}
    setting = f"{state.capitalize()}, in {fewer.count} folds. "
    return [
        _bias(clips, raw, removed, seed, summary, steps.part())
        if personal
        else Section("Personal bias", "Personal bias is measured only in folds of actors."),
        _compared(
            clips, fewer, "Kernels", kernels, f"{setting}Cost and width are tuned within each fold."
        ),
        _compared(
            clips,
            fewer,
            "Feature sets",
            views,
            f"{setting}The primitives are an action's first stroke of energy, its last, and what "
            "lies between. Each has machines of its own, and their votes are added.",
        ),
        _selection(clips, table, state),
    ]


def _compared(
    clips: Clips, folds: Folds, title: str, found: dict[str, Indices], text: str
) -> Section:
    (first, baseline), *_ = found.items()
    scores = [intervals.score(folds, each) for each in found.values()]
    rows = [
        [name, *w.cells(score), *w.cells(intervals.gain(folds, each, baseline))]
        for (name, each), score in zip(found.items(), scores, strict=True)
    ]
    for row, each in zip(rows, found.values(), strict=True):
        row.append(intervals.gain_p(folds, each, baseline))
    rows[0][4:] = [None] * 4
    table = Table(
        title,
        f"Each against “{first}”, paired over {clips.grouping}s",
        ["Condition", *w.SCORE, *w.GAIN, "p"],
        rows,
        ["", *[".1%"] * 3, *["+.1%"] * 3, "p"],
        "The p values are not corrected for the number of comparisons.",
        unfolded=True,
    )
    figure = w.scores_figure(title, clips, list(found), [w.series("", scores)], w.chance(clips))
    return Section(title, text, [figure], [table])


def _bias(
    clips: Clips,
    raw: Indices,
    removed: Indices,
    seed: int,
    summary: dict[str, Any],
    progress: Progress,
) -> Section:
    folds, unit, actions = clips.folds, clips.grouping, clips.rows["action"].to_numpy(str)
    calibration, action = bias.calibration_clips(folds.group, actions.tolist())

    def predict(fold: int, test: np.ndarray) -> Indices:
        progress(fold, folds.count)
        table = bias.predicted(clips.table, folds.group, actions, calibration, ~test)
        train = ~test & ~calibration
        if np.ptp(folds.truth[train]) == 0:
            return np.full(test.sum(), folds.truth[train][0])
        model = Svm(seed).fit(table[train], folds.truth[train], folds.group[train])
        return np.asarray(model.classes_[model.votes(table[test]).argmax(axis=1)])

    found = {"raw": raw, "predicted bias": held_out(folds, predict), "bias removed": removed}
    found = {name: each[~calibration] for name, each in found.items()}
    rest = {name: getattr(folds, name)[~calibration] for name in ("truth", "group", "fold")}
    scored = replace(folds, **rest)
    scores = {name: intervals.score(scored, each) for name, each in found.items()}
    gain = intervals.gain(scored, found["bias removed"], found["raw"])
    summary["bias"] = {name.replace(" ", "_"): each.value for name, each in scores.items()}
    summary["bias"]["gain"] = w.cells(gain)
    source = f"the action “{action}”" if action else f"up to three clips of each {unit}"
    text = (
        f"Removing each {unit}'s own mean and spread, action by action, changes the balanced "
        f"accuracy by {w.points(gain)}. This reads the tested {unit}'s other clips, though not "
        "their labels, so it is not the accuracy on a stranger's single clip.\n\n"
        f"Predicted bias needs only a calibration motion, for which {source} served. Those "
        f"{counted(int(calibration.sum()), 'clip')} are scored in none of the three conditions."
    )
    counts = folds.by_cell()
    mixes = counts / counts.sum(axis=1, keepdims=True) - counts.sum(axis=0) / counts.sum()
    if np.abs(mixes).sum(axis=1).max() / 2 > _UNEVEN:
        text += (
            f"\n\nThe method assumes that every {unit} shows the emotions equally often. These do "
            "not, so some emotion is removed with the bias."
        )
    return _compared(clips, scored, "Personal bias", found, text)


def _selection(clips: Clips, table: Floats, state: str) -> Section:
    scaling, truth = Scaling(table), clips.folds.truth
    scores, names = scaling(table), np.array(clips.names)[scaling.used]
    chosen = {"all emotions": select(scores, truth)}
    chosen |= {clips.folds.classes[k]: own for k, own in select_each(scores, truth).items()}
    leading = [[name, len(own), ", ".join(names[own[:_NAMED]])] for name, own in chosen.items()]
    every = [[name, names[column]] for name, own in chosen.items() for column in own]
    text = (
        "Features that go with the emotion but not with each other, chosen on all clips "
        f"{state}. This describes the clips: each fold above chose its own."
    )
    tables = [
        Table("leading", "The first chosen", ["For", "Chosen", "Features"], leading, ["", "d", ""]),
        Table("selected", "All that were chosen", ["For", "Feature"], every, ["", ""]),
    ]
    tables[0].unfolded = True
    return Section("Selected features", text, [], tables)
