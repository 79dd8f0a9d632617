"""From agreement ratings to what each clip was perceived as (Fourati 8.2.5 and 8.4)."""

import pandas as pd

UNDECIDED = 3
TIE, NONE = "(tie)", "(none)"


def perceived_shares(scores: pd.DataFrame, clips: pd.Series) -> pd.DataFrame:
    """For each clip, the share of its raters who rated each emotion above undecided.

    `scores` has a row a rating and a column an emotion. A rater who did not know has NaN
    throughout, and counts as having perceived none.
    """
    return (scores > UNDECIDED).groupby(clips).mean()


def most_perceived(shares: pd.DataFrame) -> pd.Series:
    """Each clip's most often perceived emotion, or `TIE`, or `NONE`."""
    top = shares.max(axis=1)
    tied = shares.eq(top, axis=0).sum(axis=1) > 1
    return shares.idxmax(axis=1).astype(str).mask(tied, TIE).mask(top == 0, NONE)
