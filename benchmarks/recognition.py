"""Emotion from unseen actors: `auto` beside the thesis's forest. See docs/recognition.md."""

import csv
import sys
import time
from collections.abc import Callable
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from analysis.features.sets import SETS
from analysis.learning import auto, forest, intervals
from analysis.learning.describing import standardised
from analysis.learning.scoring import Floats, Folds, Model, balanced_accuracy, probabilities
from benchmarks import realdata
from corpus.motion.reading import read_file

SHUFFLES = 5
STYLES = 15  # in Bandai's set 1; an action with fewer clips was not recorded in all of them

METHODS: dict[str, tuple[tuple[str, ...], Callable[[], Model]]] = {
    "forest": (forest.FEATURE_SETS, forest.Forest),
    "weighted_forest": (forest.FEATURE_SETS, lambda: forest.Forest(balanced=True)),
    "auto_on_mlbns": (forest.FEATURE_SETS, auto.make_auto),
    "auto": (auto.FEATURE_SETS, auto.make_auto),
}


def run() -> dict[str, Any]:
    styled = [row for row in _sheet("bandai") if row["file"].startswith("dataset1/")]
    actions = [row["action"] for row in styled]
    styled = [row for row in styled if actions.count(row["action"]) >= STYLES]
    found = {
        "mpi": _compare("mpi", _sheet("mpi"), "actor"),
        "bandai": _compare("bandai", styled, "action"),
        "gait": _compare("gait", _sheet("gait"), "actor"),
    }
    return {"gain_vs_forest": found["mpi"]["gain_vs_forest"], **found}


def _sheet(corpus: str) -> list[dict[str, str]]:
    with (realdata.unpacked(corpus) / "labels.csv").open() as sheet:
        return list(csv.DictReader(sheet))


def _compare(corpus: str, rows: list[dict[str, str]], held_out: str) -> dict[str, Any]:
    """Scores are balanced accuracies, each followed by the ends of its 95 % interval."""
    folds = Folds.of([row["emotion"] for row in rows], [row[held_out] for row in rows])
    folder = realdata.unpacked(corpus)
    motions = [read_file(folder / row["file"]) for row in rows]
    tables = {
        name: np.array([SETS[name].compute(motion) for motion in motions])
        for name in {*auto.FEATURE_SETS, *forest.FEATURE_SETS}
    }
    chance = 1 / len(folds.classes)
    found: dict[str, Any] = {"clips": len(rows), "held_out": held_out, "chance": round(chance, 4)}
    predicted = {}
    for name, (sets, make) in METHODS.items():
        table = np.hstack([tables[each] for each in sets])
        began = time.process_time()
        predicted[name] = probabilities(make, table, folds).argmax(axis=1)
        seconds = time.process_time() - began
        normalised = probabilities(make, _per_group(table, folds), folds).argmax(axis=1)
        found[name] = {
            "score": _rounded(intervals.score(folds, predicted[name])),
            "cpu_seconds": round(seconds, 1),
            "normalised_per_group": _rounded(intervals.score(folds, normalised)),
            "shuffled": _shuffled(make, table, folds),
        }
        print(corpus, name, found[name], file=sys.stderr)
    for name in ("forest", "weighted_forest"):
        ahead = intervals.gain(folds, predicted["auto"], predicted[name])
        found[f"auto_less_{name}"] = _rounded(ahead)
    gains = {name: balanced_accuracy(folds.truth, predicted[name]) - chance for name in predicted}
    found["gain_vs_forest"] = round(gains["auto"] / gains["forest"], 2)
    return found


def _per_group(table: Floats, folds: Folds) -> Floats:
    """This looks at a stranger's other clips, though not at their labels."""
    scores = np.empty_like(table)
    for group in range(len(folds.groups)):
        scores[folds.group == group] = standardised(table[folds.group == group])
    return scores


def _shuffled(make: Callable[[], Model], table: Floats, folds: Folds) -> dict[str, float]:
    """Trained and scored anew on labels dealt at random within each group."""
    random, scores = np.random.default_rng(0), []
    for _ in range(SHUFFLES):
        dealt = replace(folds, truth=intervals.shuffled(folds, random))
        scores.append(intervals.score(dealt, probabilities(make, table, dealt).argmax(axis=1)))
    chance = 1 / len(folds.classes)
    return {
        "mean": round(float(np.mean([each.value for each in scores])), 4),
        "runs": SHUFFLES,
        "runs_that_cover_chance": sum(each.low <= chance <= each.high for each in scores),
    }


def _rounded(estimate: intervals.Estimate) -> list[float]:
    return [round(number, 4) for number in astuple(estimate)]
