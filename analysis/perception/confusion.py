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


def unbiased_hit_rates(counts: pd.DataFrame) -> pd.DataFrame:
    """Wagner's (1993) recall times precision, and its value if answers ignored the clips."""
    square = counts.reindex(columns=counts.index, fill_value=0)
    shown, given, total = counts.sum(axis=1), square.sum(axis=0), counts.to_numpy().sum()
    unbiased = (np.diag(square) ** 2 / (shown * given)).fillna(0)
    return pd.DataFrame({"unbiased": unbiased, "chance": shown * given / total**2})


def unbiased_influences(votes: pd.DataFrame, intended: pd.Series) -> pd.DataFrame:
    """A column an intended label, whose mean over the ratings is its unbiased hit rate, and varies
    as that does (the delta method). `votes` has a row a rating, and a column a label."""
    given = votes.to_numpy(float)
    shown = np.eye(given.shape[1])[votes.columns.get_indexer(pd.Index(intended))]
    hits, meant, used = (each.mean(axis=0) for each in (shown * given, shown, given))
    precision, recall = (hits / np.where(each > 0, each, np.inf) for each in (used, meant))
    # Hits squared over two counts do not change with the number of ratings, so these sum to zero.
    scale = 1 / np.where(meant * used > 0, meant * used, np.inf)
    pull = scale * hits * (2 * shown * given - recall * shown - precision * given)
    return pd.DataFrame(recall * precision + pull, votes.index, votes.columns)


def named_confusions(counts: pd.DataFrame, choices: list[str]) -> pd.DataFrame:
    """The pairs that are confused, most first, with their kind (Fourati 9.4.1).

    A label is confused with another that it gets more often than an even guess would give it,
    and strongly so if more often than its own.
    """
    shares = counts.div(counts.sum(axis=1), axis=0).reindex(choices, columns=choices).to_numpy()
    above = shares > 1 / len(choices)
    rows = []
    for a, b in zip(*np.nonzero(above), strict=True):
        back = shares[b, a]
        if a != b and not (above[b, a] and (back, b) > (shares[a, b], a)):
            strength = "strong" if shares[a, b] > shares[a, a] else "weak"
            kind = f"{strength}, {'two-way' if above[b, a] else 'one-way'}"
            rows.append((choices[a], choices[b], shares[a, b], back, kind))
    found = pd.DataFrame(rows, columns=["intended", "given", "share", "back", "kind"])
    return found.sort_values("share", ascending=False, kind="stable", ignore_index=True)
