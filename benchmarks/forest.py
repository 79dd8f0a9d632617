"""Our forest and its permutation importance beside scikit-learn's and ranger's, on one core.

All times are CPU seconds, on one made-up table of Emilya's size. ranger comes from R
(Debian's r-cran-ranger). The accuracies and the correlation show that the work is the same.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from threadpoolctl import threadpool_limits

from analysis.learning import importance, selection
from analysis.learning.forest import Forest
from analysis.learning.scoring import Floats, Folds

CLIPS, FEATURES, CLASSES, ACTORS, TREES = 8000, 114, 8, 12, 500
ONE_ACTION = 1025  # clips

_RANGER = """
arguments <- commandArgs(TRUE)
data <- read.csv(arguments[1], header = FALSE)
labels <- factor(data[[1]])
invisible(loadNamespace("ranger"))
spent <- system.time(forest <- ranger::ranger(
  x = data[-1], y = labels, num.trees = as.integer(arguments[2]), importance = "permutation",
  num.threads = 1, seed = 1, verbose = FALSE
))
figures <- c(spent[[1]] + spent[[2]], 1 - forest$prediction.error, forest$variable.importance)
cat("[", paste(figures, collapse = ","), "]")
"""

Result = TypeVar("Result")


def _timed(title: str, work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = work()
    seconds = time.process_time() - start
    print(f"{title}: {seconds:.1f} s", file=sys.stderr)
    return seconds, result


def _ranger(table: Floats, folds: Folds) -> list[float]:
    """Its seconds, its out-of-bag accuracy, then each feature's importance."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "table.csv"), Path(folder, "forest.R")
        np.savetxt(data, np.column_stack([folds.truth, table]), delimiter=",")
        script.write_text(_RANGER)
        command = ["Rscript", str(script), str(data), str(TREES)]
        figures: list[float] = json.loads(subprocess.check_output(command))
    return figures


@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def run() -> dict[str, Any]:
    if not shutil.which("Rscript"):
        sys.exit("This benchmark needs R with ranger: apt-get install r-cran-ranger")
    table, labels = make_classification(
        CLIPS, FEATURES, n_informative=30, n_redundant=50, n_classes=CLASSES, class_sep=1.6,
        random_state=0,
    )  # fmt: skip
    folds = Folds.of(labels.astype(str), [str(clip % ACTORS) for clip in range(CLIPS)])
    importance.out_of_bag(Forest(1).fit(table, labels), table, folds)  # compiles

    fit, forest = _timed("our fit", lambda: Forest(TREES).fit(table, labels))
    bagged, ours = _timed("out of bag", lambda: importance.out_of_bag(forest, table, folds))
    # scikit-learn sends every row down every tree, where out of bag is only a third of that.
    random, rows = np.random.default_rng(0), np.arange(CLIPS)
    swaps = ((rows, random.permutation(rows)) for _ in range(TREES))
    every_row, _ = _timed("every row", lambda: importance.losses(forest, table, folds, swaps))

    peer = RandomForestClassifier(TREES, oob_score=True, random_state=0)
    peer_fit, _ = _timed("scikit-learn's fit", lambda: peer.fit(table, labels))
    peer_importance, _ = _timed(
        "its importance, one repeat",
        lambda: permutation_importance(peer, table, labels, n_repeats=1, random_state=0),
    )
    ranger, ranger_accuracy, *ranger_importance = _ranger(table, folds)

    action = folds.within(rows < ONE_ACTION, ACTORS)
    selecting, _ = _timed(
        "selection", lambda: selection.select(table[:ONE_ACTION], action, selection.Plan())
    )
    figures = {
        "importance_vs_sklearn": peer_importance / every_row,
        "vs_ranger": ranger / (fit + bagged),
        "fit_vs_sklearn": peer_fit / fit,
        "fit_s": fit,
        "importance_out_of_bag_s": bagged,
        "importance_every_row_s": every_row,
        "sklearn_importance_s": peer_importance,
        "ranger_s": ranger,
        "selection_one_action_s": selecting,
        "out_of_bag": (ours.predicted == labels).mean(),
        "sklearn_out_of_bag": peer.oob_score_,
        "ranger_out_of_bag": ranger_accuracy,
        "importance_r_with_ranger": np.corrcoef(ours.overall, ranger_importance)[0, 1],
    }
    return {name: round(float(value), 3) for name, value in figures.items()}
