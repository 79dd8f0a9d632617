"""Mean cue profiles (Fourati 8.5)."""

import pandas as pd


def mean_profiles(cues: pd.DataFrame, clips: pd.Series, intended: pd.Series) -> pd.DataFrame:
    """Each intended emotion's mean on each cue. Clips count alike, however many rated them."""
    return cues.groupby([intended, clips]).mean().groupby(level=0).mean()
