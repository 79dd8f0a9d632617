"""What each description level (Fourati 9.5) and the temporal profiles (9.6) contribute."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from analysis.features.sets import SETS, Feature
from analysis.learning import intervals
from analysis.learning.clips import Clips
from analysis.learning.forest import Forest
from analysis.learning.scoring import Progress, Steps, probabilities
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.learning.actions import recall_section
from analysis.reports.model import Report, Section, Table
from analysis.reports.wording import listed

WHOLE = "All of MLBNS"


def _of(feature_set: str, wanted: Callable[[Feature], bool] = lambda _: True) -> set[str]:
    return {feature.name for feature in SETS[feature_set].features if wanted(feature)}


def _by(tag: str) -> dict[str, set[str]]:
    subsets: dict[str, set[str]] = {}
    for feature in SETS["mlbns"].features:
        level = getattr(feature, tag).capitalize().replace("3d", "3D")
        subsets.setdefault(level, set()).add(feature.name)
    return subsets


def subsets() -> dict[str, dict[str, set[str]]]:
    """For each dimension of the notation, its levels and their features."""
    mlbns, lower = _of("mlbns"), _of("mlbns", lambda each: each.body == "lower-body")
    energy = _of("temporal", lambda each: "-Energy-" in each.name)
    profiles = {"Trajectory": _of("temporal") - energy, "Energy": energy, "Both": _of("temporal")}
    halves = {"Upper body": mlbns - lower, "Lower body": lower}
    return {
        "Anatomical levels": {"Global": _of("whole-body"), **_by("level"), **halves},
        "Directions": _by("direction"),
        "Posture and movement": _by("aspect"),
        "Temporal profiles": {
            **{f"{name} profiles": names for name, names in profiles.items()},
            **{f"MLBNS + {name.lower()}": mlbns | names for name, names in profiles.items()},
        },
    }


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    dimensions, folds = subsets(), clips.folds
    chosen = {WHOLE: _of("mlbns")} | {k: v for each in dimensions.values() for k, v in each.items()}
    steps, make = Steps(len(chosen), progress), partial(Forest, options.trees, options.seed)
    predicted = {}
    for name, features in chosen.items():
        table, part = clips.table[:, np.isin(clips.names, list(features))], steps.part()
        if np.isfinite(table).any():
            predicted[name] = probabilities(make, table, folds, part).argmax(axis=1)
    scores = {name: intervals.score(folds, each) for name, each in predicted.items()}
    gains = {name: intervals.gain(folds, p, predicted[WHOLE]) for name, p in predicted.items()}
    text = (
        f"A forest on all of MLBNS has a balanced accuracy of {w.share(scores[WHOLE])} on unseen "
        f"{clips.grouping}s, where chance is {w.chance(clips):.1%}. Each forest below has only "
        f"some features. Its difference from that one is paired over {clips.grouping}s, with no "
        "allowance for the number of comparisons."
    )
    if lacking := [name for name in chosen if name not in predicted]:
        text += f" These recordings give no value for: {listed(lacking)}."
    sections = [Section("All features", text)]
    for title, levels in dimensions.items():
        if names := [name for name in levels if name in predicted]:
            best, shown = max(names, key=lambda name: scores[name].value), [*names, WHOLE]
            text = f"“{best}” does best, with {scores[best].value:.1%}: "
            text += f"{w.points(gains[best])} against all of MLBNS."
            rows = [[n, len(chosen[n]), *w.cells(scores[n]), *w.cells(gains[n])] for n in shown]
            columns, formats = ["Level", "Features", *w.SCORE, *w.GAIN], [".1%"] * 3 + ["+z.1%"] * 3
            lines = [w.series("", (scores[name] for name in shown))]
            figure = w.scores_figure(title, clips, shown, lines, w.chance(clips))
            numbers = Table(title, title, columns, rows, ["", ",d", *formats])
            sections.append(Section(title, text, [figure], [numbers]))
    right = pd.DataFrame({name: each == folds.truth for name, each in predicted.items()})
    recalls = right.groupby(np.array(clips.rows["label"])).mean().T.rename_axis("Level")
    sections.append(recall_section(recalls, clips.grouping))
    summary = {"by_level": {name: score.value for name, score in scores.items()}}
    return Report("Description levels", sections, summary)
