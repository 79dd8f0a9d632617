"""Feature selection for each action and for all, and what they share (Fourati 10.2 - 10.6)."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from analysis.learning import intervals
from analysis.learning.clips import EVERY_ACTION, Clips
from analysis.learning.scoring import Progress
from analysis.learning.selection import Plan, Selection, select
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.learning.importance import add_by_emotion
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.wording import listed

MOST_ROWS = 40  # of the ranking map


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    parts, reasons = clips.each_action()
    parts = {EVERY_ACTION: clips, **parts}
    plan = Plan(options.trees, options.seed, options.repeats * options.thesis)
    total, before, found = sum(map(len, parts.values())), 0, {}

    def by_clips(start: int, size: int, done: int, steps: int) -> None:
        progress(100 * start + 100 * size * done // steps, 100 * total)

    for name, part in parts.items():
        found[name] = select(part.table, part.folds, plan, partial(by_clips, before, len(part)))
        before += len(part)
    chosen = {n: [clips.names[at] for at in each.elimination.selected] for n, each in found.items()}
    sections = [_overall(clips, found[EVERY_ACTION], options), _scores(parts, found, reasons)]
    shared = _shared(chosen, options.action_groups)
    if len(parts) > 1:
        sections.append(_rankings(chosen, shared))
    sections.append(_levels(clips, chosen | shared))
    by_emotion = Section("By emotion", "What each selected feature does for each emotion.")
    for name, part in parts.items():
        worth = found[name].elimination.importance
        add_by_emotion(by_emotion, name, worth, chosen[name], part.folds.classes)
    summary = {"selected": chosen, "shared": shared, "overlap": found[EVERY_ACTION].overlap}
    return Report("Feature selection", [*sections, by_emotion], summary)


def _overall(clips: Clips, found: Selection, options: Options) -> Section:
    unit, steps, selected = clips.grouping, found.elimination, found.elimination.selected
    text = f"Over all actions, elimination keeps {len(selected)} of {len(clips.names)} features."
    features = [clips.features[at] for at in selected]
    frame = pd.DataFrame({"Feature": [each.name for each in features]})
    frame["Importance"] = 100 * steps.importance.overall
    if found.repeats:
        score = intervals.score(clips.folds, found.repeats.with_selected)
        gain = intervals.gain(clips.folds, found.repeats.with_selected, found.repeats.with_all)
        sizes = found.repeats.selected.sum(axis=1)
        frame["Chosen again"] = found.repeats.selected[:, selected].mean(axis=0)
        text += (
            f" Done again inside each of {len(sizes)} training folds, it keeps {sizes.min()} to "
            f"{sizes.max()}, and two such sets share {found.overlap:.0%} of their union on average."
            f" On the {unit}s left out, those sets gain {w.points(gain)} on all features. Their "
            f"balanced accuracy is {w.share(score)}."
        )
        if doubt := w.unless_above_chance(score, clips, "this set"):
            text += doubt
        elif (found.overlap or 0) < 0.5:
            text += f" The choice depends much on the {unit}s: trust only what is chosen again."
    else:
        text += f" Its score and its stability would need a third {unit}."
    frame["Definition"] = [each.definition for each in features]
    if options.thesis:
        text += (
            f"\n\nAs in the thesis, importance and score are out of bag, over {options.repeats} "
            "seeds. Each step drops the features that Tukey and Kramer's test cannot tell from the "
            "least important. The smallest set that it cannot tell from the best is kept."
        )
    else:
        text += (
            f"\n\nImportance and score are measured on unseen {unit}s. Each step drops the "
            f"features that Tukey and Kramer's test over {unit}s cannot tell from the least "
            "important, but a third at most. The smallest set within one standard error of the "
            "best is kept."
        )
    means, error = steps.scores.mean(axis=1), intervals.standard_error(steps.scores)
    counts = [len(each) for each in steps.sets]
    data = {
        "x": counts,
        "series": [
            {"name": "Each step", "values": means, "low": means - error, "high": means + error},
            {"name": "Kept", "x": [len(selected)], "values": [means[steps.chosen]]},
        ],
        "xlabel": "Features",
        "ylabel": "Balanced accuracy",
        "reference": w.chance(clips),
    }
    caption = (
        "The score at each step, with one standard error. These same clips chose the features, "
        "so it flatters the smaller sets."
    )
    figure = Figure("elimination", "lines", caption, {**data, "percent": True, "log_x": True})
    rows = [list(row) for row in zip(counts, means, error, strict=True)]
    columns = ["Features", w.SCORE[0], "Standard error"]
    tables = [
        Table.of("selected", "The selected features", frame, {"Chosen again": ".0%"}),
        Table("elimination", "Each step", columns, rows, [",d", ".1%", ".1%"]),
    ]
    tables[0].unfolded = len(frame) <= 25
    return Section("All actions", text, [figure], tables)


def _scores(
    parts: dict[str, Clips], found: dict[str, Selection], reasons: dict[str, str]
) -> Section:
    rows, scores = [], {}
    for name, part in parts.items():
        rows.append([name, len(part), len(found[name].elimination.selected), found[name].overlap])
        if repeats := found[name].repeats:
            pair = repeats.with_selected, repeats.with_all
            scores[name] = [intervals.score(part.folds, each) for each in pair]
            gain = intervals.gain(part.folds, *pair)
            rows[-1] += [each.value for each in scores[name]] + w.cells(gain)
        else:
            rows[-1] += [None] * 5
    columns = ["Actions", "Clips", "Features", "Overlap", "Selected", "All features", *w.GAIN]
    formats = ["", ",d", ",d", ".0%", ".1%", ".1%", *["+z.1%"] * 3]
    clips, figures = parts[EVERY_ACTION], []
    if scores:
        selected, every = zip(*scores.values(), strict=True)
        lines = [w.series("Selected features", selected), w.series("All features", every)]
        figures.append(w.scores_figure("scores", clips, list(scores), lines, None))
    text = (
        f"Each score is on {clips.grouping}s who took no part in the selection. The overlap of "
        f"two training folds' sets is Jaccard's index.{w.passed_over(reasons)}"
    )
    table = Table("scores", "Each selection", columns, rows, formats, unfolded=True)
    return Section("Score and stability", text, figures, [table])


def _shared(chosen: dict[str, list[str]], groups: dict[str, list[str]]) -> dict[str, list[str]]:
    """The features that every action of a group selected (10.4.1)."""
    actions, shared = [name for name in chosen if name != EVERY_ACTION], {}
    for name, members in {**groups, "every action": actions}.items():
        if len(sets := [set(chosen[each]) for each in members if each in actions]) > 1:
            shared[f"shared by {name}"] = sorted(set.intersection(*sets))
    return shared


def _rankings(chosen: dict[str, list[str]], shared: dict[str, list[str]]) -> Section:
    places = {n: pd.Series(np.arange(len(names)) + 1.0, names) for n, names in chosen.items()}
    ranks = pd.DataFrame(places).rename_axis("Feature")
    ranks = ranks.iloc[np.lexsort((ranks.mean(axis=1), -ranks.count(axis=1)))]
    top = ranks.head(MOST_ROWS)
    caption = "Each feature's rank, where it was selected. Those selected most often come first."
    data = {"rows": top.index, "columns": top.columns, "ranks": top}
    text = "\n\n".join(
        f"{name[0].upper()}{name[1:]}: {listed(names or ['no feature'])}."
        for name, names in shared.items()
    )
    table = Table.of("ranks", "Every selected feature's ranks", ranks, ".0f")
    return Section("Across actions", text, [Figure("ranks", "ranks", caption, data)], [table])


def _levels(clips: Clips, chosen: dict[str, list[str]]) -> Section:
    """The thesis's figure 10.2."""
    tags = {
        each.name: [each.aspect, each.body, each.direction, each.level] for each in clips.features
    }
    dimensions = ("Measure", "Body", "Direction", "Anatomy")
    counts = {
        name: Counter(pair for each in names for pair in zip(dimensions, tags[each], strict=True))
        for name, names in {"Before selection": clips.names, **chosen}.items()
    }
    levels = sorted(counts["Before selection"])
    rows = [[*level, *(each[level] for each in counts.values())] for level in levels]
    columns, formats = ["Dimension", "Level", *counts], ["", "", *[",d"] * len(counts)]
    table = Table("levels", "Features by description level", columns, rows, formats, unfolded=True)
    return Section("Description levels", "How many selected features each level has.", [], [table])
