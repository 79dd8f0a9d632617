"""What smaller panels of raters would have found, to size the next study."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.perception.agreement import correlations, spearman_brown
from analysis.perception.intervals import Codes, Floats, codes_of, sums

DRAWS = 20
MOST_SIZES = 12


def _draws(frame: pd.DataFrame, clip: Codes, seed: int) -> Iterator[Codes]:
    """Each rating's place among its clip's, with the raters in a random order."""
    random = np.random.default_rng(seed)
    rater = codes_of(frame["rater"]) if "rater" in frame else np.arange(len(frame))
    each = np.bincount(clip)
    places = np.arange(len(clip)) - np.repeat(each.cumsum() - each, each)
    for _ in range(DRAWS):
        turn = random.permutation(int(rater.max()) + 1)
        place = np.empty_like(clip)
        place[np.argsort(clip * len(turn) + turn[rater])] = places
        yield place


def split_half(scores: pd.DataFrame, frame: pd.DataFrame, seed: int = 0) -> Floats:
    """For each column, how the clips' means from two halves of their raters correlate, stepped up
    to the whole panel."""
    clip, table = codes_of(frame["clip"]), scores.to_numpy(float)
    both = np.column_stack([np.nan_to_num(table), np.isfinite(table)])
    found = []
    for place in _draws(frame, clip, seed):
        totals, counts = np.hsplit(sums(2 * clip + place % 2, both, 2 * int(clip.max()) + 2), 2)
        halves = totals / np.where(counts, counts, np.nan)
        found.append(correlations(halves[::2], halves[1::2]))
    return spearman_brown(pd.DataFrame(found).mean(), 2)


def raters_needed(single: Floats, wanted: float) -> Floats:
    """For a clip's mean to be as reliable as `wanted`, given one rating's reliability."""
    usable = np.where(single > 0.01, single, np.nan)
    return np.asarray(np.maximum(np.ceil(wanted * (1 - usable) / (usable * (1 - wanted))), 1))


def label_growth(seen: pd.DataFrame, frame: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """By panel size, how often a clip's label is the `intended` one, and `repeated` by a second
    panel of other raters. All sizes use the clips that have at least the median panel."""
    each = frame.groupby("clip")["clip"].transform("size").to_numpy()
    most = int(frame["clip"].value_counts().quantile(0.5, interpolation="lower"))
    seen, frame, each = seen[each >= most], frame[each >= most], each[each >= most]
    clip, table = codes_of(frame["clip"]), seen.to_numpy(float)
    count = int(clip.max()) + 1
    truth = np.full(count, -1)
    if "intended" in frame:
        truth[clip] = seen.columns.get_indexer(pd.Index(frame["intended"]))
    sizes = np.unique(np.geomspace(1, most, MOST_SIZES).round().astype(int))
    if most <= MOST_SIZES:
        sizes = np.arange(1, most + 1)

    def labels(place: Codes) -> Codes:
        """(clips, sizes): an option's number, or -1 for a tie or none."""
        step = np.searchsorted(sizes, place, side="right")
        counts = sums(clip * (len(sizes) + 1) + step, table, count * (len(sizes) + 1))
        counts = counts.reshape(count, len(sizes) + 1, -1)[:, :-1].cumsum(axis=1)
        top = counts.max(axis=2, keepdims=True)
        clear = ((counts == top).sum(axis=2) == 1) & (top[..., 0] > 0)
        return np.where(clear, counts.argmax(axis=2), -1)

    right, again = np.zeros(len(sizes)), np.zeros(len(sizes))
    for place in _draws(frame, clip, seed):
        first, second = labels(place), labels(each - 1 - place)
        right += ((first == truth[:, None]) & (first >= 0)).sum(axis=0)
        again += ((first == second) & (first >= 0)).mean(axis=0)
    found = {
        "intended": right / DRAWS / ((truth >= 0).sum() or np.nan),
        "repeated": np.where(2 * sizes <= most, again / DRAWS, np.nan),
    }
    return pd.DataFrame(found, pd.Index(sizes, name="raters"))
