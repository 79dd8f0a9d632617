"""Confusion matrices, for people and for classifiers."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def confusion(intended: Iterable[str], given: Iterable[str], choices: list[str]) -> pd.DataFrame:
    """Counts, with a row for each intended label that occurs and a column for each choice."""
    counts = pd.crosstab(np.array(list(intended), str), np.array(list(given), str))
    rows = [label for label in choices if label in counts.index]
    rows += [label for label in counts.index if label not in choices]
    return counts.reindex(index=rows, columns=choices, fill_value=0)


def class_scores(counts: pd.DataFrame) -> pd.DataFrame:
    """Each intended label's clips, hits, recall and precision; NaN if it was never given."""
    square = counts.reindex(columns=counts.index, fill_value=0)
    hits, clips = pd.Series(np.diag(square), counts.index), counts.sum(axis=1)
    scores = {"recall": hits / clips, "precision": hits / square.sum(axis=0)}
    return pd.DataFrame({"clips": clips, "hits": hits, **scores})
