"""Naming a clip's emotion from its rated cues (Fourati 8.6)."""

import warnings

import numpy as np
import pandas as pd

from analysis.perception.intervals import Codes, Floats, codes_of
from analysis.perception.regression import Unanswerable

MOST_FOLDS = 12
THESIS_FOLDS, THESIS_REPEATS = 3, 20
ENOUGH_TESTED = 20_000  # ratings; beyond them, another repeat moves the result by under 0.5 %


def folds_of(clips: pd.DataFrame, seed: int = 0) -> tuple[Codes, str]:
    """Each clip's fold, and what the folds keep apart: "actor" if there are two, else "clip"."""
    by_actor = "actor" in clips and clips["actor"].nunique() > 1
    shown = "source" if "source" in clips else "clip"
    group = codes_of(codes_of(clips["actor" if by_actor else shown]))
    order = np.random.default_rng(seed).permutation(int(group.max()) + 1)
    return order[group] % MOST_FOLDS, "actor" if by_actor else "clip"


def standardised(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """By the training rows alone, whose mean also stands in for what is missing."""
    known = np.maximum(np.isfinite(train).sum(axis=0), 1)
    middle = np.nansum(train, axis=0) / known
    train, test = np.nan_to_num(train - middle), np.nan_to_num(test - middle)
    spread = np.where(train.std(axis=0) > 1e-12, train.std(axis=0), np.inf)
    return train / spread, test / spread


def held_out_labels(cues: pd.DataFrame, labels: pd.Series, fold: Codes) -> pd.Series:
    """Each row's label by a multinomial model of the other folds."""
    from sklearn.linear_model import LogisticRegression

    truth, names = pd.factorize(labels, sort=True)
    if len(names) < 2 or len(set(fold)) < 2 or len(labels) < 2 * len(names):
        raise Unanswerable(
            "There are too few labelled clips to learn from some and test on others."
        )
    table, predicted = cues.to_numpy(float), np.empty_like(truth)
    for test in (fold == each for each in np.unique(fold)):
        train, unseen = standardised(table[~test], table[test])
        if np.ptp(truth[~test]) == 0:
            predicted[test] = truth[~test][0]
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            model = LogisticRegression(tol=1e-3, max_iter=500).fit(train, truth[~test])
        predicted[test] = model.predict(unseen)
    return pd.Series(names[predicted], labels.index)


def thesis_accuracy(cues: pd.DataFrame, labels: pd.Series, seed: int = 0) -> tuple[float, int]:
    """On single ratings in random folds, which share clips and actors; and the repeats made."""
    random = np.random.default_rng(seed)
    repeats = int(np.clip(ENOUGH_TESTED // max(len(labels), 1), 1, THESIS_REPEATS))
    folds = (random.permutation(len(labels)) % THESIS_FOLDS for _ in range(repeats))
    scores = [(held_out_labels(cues, labels, fold) == labels).mean() for fold in folds]
    return float(np.mean(scores)), repeats


def merges_of(confusions: pd.DataFrame) -> list[list[str]]:
    """The most confused pairs that share no label, as the thesis merges them."""
    pairs: list[list[str]] = []
    for pair in confusions[["intended", "given"]].to_numpy().tolist():
        if not any(label in taken for label in pair for taken in pairs):
            pairs.append(sorted(pair))
    return pairs
