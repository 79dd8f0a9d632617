"""What a rating perceived and what a clip is labelled (Fourati 8.2.5 and 8.4), defined once."""

import numpy as np
import pandas as pd
from scipy.special import gammainc, gammaincinv

from analysis.perception.ratings import Question, Ratings

UNDECIDED = 3
TIE, NONE = "(tie)", "(none)"
PRIOR = 0.5  # votes for each option: Jeffreys's prior


def perceived(ratings: Ratings, question: Question) -> pd.DataFrame:
    """Whether each rating chose each option, or rated it above undecided."""
    if question.kind == "agreement":
        return ratings.numbers(question) > UNDECIDED
    frame = ratings.frame
    wanted = question.columns.items()
    if question.kind == "single":
        return pd.DataFrame({option: frame[column].isin([option]) for option, column in wanted})
    return pd.DataFrame({option: ratings.ticked(column) for option, column in wanted})


def votes(seen: pd.DataFrame) -> pd.DataFrame:
    """Each rating's one vote, shared among what it perceived, or else given to `NONE`."""
    count = seen.to_numpy().sum(axis=1)
    return seen.div(np.maximum(count, 1), axis=0).assign(**{NONE: (count == 0).astype(float)})


def at_intended(values: pd.DataFrame, intended: pd.Series) -> pd.Series:
    """Each row's value for its intended emotion; NaN where that is unknown or was not offered."""
    place = values.columns.get_indexer(pd.Index(intended))
    picked = values.to_numpy(float)[np.arange(len(values)), place]
    return pd.Series(np.where(place < 0, np.nan, picked), values.index)


def most_perceived(shares: pd.DataFrame) -> pd.Series:
    """Each clip's most often perceived emotion, or `TIE`, or `NONE`."""
    top = shares.max(axis=1)
    tied = shares.eq(top, axis=0).sum(axis=1) > 1
    return shares.idxmax(axis=1).astype(str).mask(tied, TIE).mask(top == 0, NONE)


def soft_labels(ratings: Ratings, question: Question) -> pd.DataFrame:
    """For each clip, the share of its ratings that perceived each option."""
    even = ratings.even()
    return perceived(even, question).groupby(even.frame["clip"].to_numpy()).mean()


def consensus(ratings: Ratings, question: Question) -> pd.DataFrame:
    """Each clip's `ratings`, its label `perceived`, and that label's `agreement` and `confidence`.

    The agreement of a tie is that of the options that tie.
    """
    by_clip = perceived(ratings, question).groupby(ratings.frame["clip"].to_numpy())
    counts = by_clip.sum()
    label, shares = most_perceived(counts), soft_labels(ratings, question)
    leading = counts.eq(counts.max(axis=1), axis=0)
    return pd.DataFrame(
        {
            "ratings": by_clip.size(),
            "perceived": label,
            "agreement": shares.where(leading).max(axis=1),
            "confidence": _confidence(counts).mask(label.isin([TIE, NONE])),
        }
    )


def _confidence(counts: pd.DataFrame) -> pd.Series:
    """The chance that the leading option would lead among endless raters, under a Dirichlet."""
    shapes, which = np.unique(np.sort(counts.to_numpy()) + PRIOR, axis=0, return_inverse=True)
    nodes, weights = np.polynomial.legendre.leggauss(24)
    leader = gammaincinv(shapes[:, -1:], (nodes + 1) / 2)
    ahead = np.ones_like(leader)
    for rival in shapes[:, :-1].T:
        ahead *= gammainc(rival[:, None], leader)
    return pd.Series((ahead @ weights / 2)[which.ravel()], counts.index)
