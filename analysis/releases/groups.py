"""Groups of raters that are too large to single anyone out."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

import pandas as pd

Name = TypeVar("Name", bound=Hashable)
MERGED = "(smaller groups, merged)"


def to_merge(sizes: Mapping[Name, int], least: int) -> set[Name]:
    """The groups under `least`, and then the smallest others until together they reach it.

    Merely hiding a small group would not do: the total less the others would give it away.
    """
    merged: set[Name] = set()
    together = 0
    for name in sorted(sizes, key=lambda name: (sizes[name], str(name))):
        if sizes[name] < least or 0 < together < least:
            merged.add(name)
            together += sizes[name]
    return merged


def public_pools(ratings: pd.DataFrame, least: int, named: bool) -> dict[str, str]:
    """What each pool is called in the release. A pool of a few colleagues would identify them."""
    sizes = {str(k): int(n) for k, n in ratings.groupby("pool")["rater"].nunique().items()}
    merged = to_merge(sizes, least) if len(sizes) > 1 else set()
    kept = sorted(sizes.keys() - merged, key=lambda name: (-sizes[name], name))
    names = {name: name if named else f"pool {at}" for at, name in enumerate(kept, 1)}
    return names | dict.fromkeys(merged, MERGED)


def demographics(raters: pd.DataFrame, least: int) -> list[tuple[str, str, int]]:
    """Question, answer and count, for each question on its own: never crossed with another."""
    rows = []
    for question, column in raters.items():
        answers = column.map(lambda given: f"{given:g}" if isinstance(given, float) else given)
        counts = answers.where(column.notna(), "(not given)").value_counts()
        sizes = {str(answer): int(count) for answer, count in counts.items()}
        merged = to_merge(sizes, least)
        if kept := sorted(sizes.keys() - merged):
            rows += [(str(question), answer, sizes[answer]) for answer in kept]
            rows += [(str(question), MERGED, sum(sizes[name] for name in merged))] * bool(merged)
    return rows
