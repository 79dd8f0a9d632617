"""The exact permutation test: all the training is done again on labels shuffled within actors."""

from dataclasses import replace
from functools import partial

import numpy as np

from analysis.learning import intervals
from analysis.learning.clips import Clips
from analysis.learning.methods import METHODS
from analysis.learning.scoring import Folds, Progress, Steps, balanced_accuracy, probabilities
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    method, folds, unit = METHODS[options.method], clips.folds, clips.grouping
    steps, random = Steps(options.repeats + 1, progress), np.random.default_rng(options.seed)

    def score(labelled: Folds) -> float:
        make = partial(method.make, options.seed, options.trees)
        predicted = probabilities(make, clips.table, labelled, steps.part()).argmax(axis=1)
        return balanced_accuracy(labelled.truth, predicted)

    observed = score(folds)
    shuffles = (intervals.shuffled(folds, random) for _ in range(options.repeats))
    null = np.array([score(replace(folds, truth=truth)) for truth in shuffles])
    p, (low, high) = intervals.p_value(observed, null), np.quantile(null, [0.025, 0.975])
    text = (
        f"With the true labels, {method.title} has a balanced accuracy of {observed:.1%} on "
        f"unseen {unit}s. Trained and scored {options.repeats:,} times on labels shuffled within "
        f"each {unit}, it has {null.mean():.1%} on average, and 95% of those scores lie between "
        f"{low:.1%} and {high:.1%}. Chance is {w.chance(clips):.1%}.\n\n"
        f"That gives {w.probability(p)}; this many shuffles can give no less than "
        f"{1 / (options.repeats + 1):.2g}."
    )
    caption = "The scores with shuffled labels, and with the true ones."
    figure = Figure("shuffled", "null", caption, {"scores": null, "observed": observed})
    rows = [[number, each] for number, each in enumerate(null, 1)]
    table = Table("shuffled", "Each shuffle", ["Shuffle", w.SCORE[0]], rows, [",d", ".1%"])
    summary = {
        "method": options.method,
        "balanced_accuracy": observed,
        "shuffled": float(null.mean()),
        "chance": w.chance(clips),
        "p_value": p,
    }
    section = Section("Shuffled labels", text, [figure], [table])
    return Report(f"Permutation test: {options.method}", [section], summary)
