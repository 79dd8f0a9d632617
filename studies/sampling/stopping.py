"""When a clip's label is settled.

The rule stops where one more rating is worth less than it costs: it minimises the chance of missing
the label that the full panel would give, plus `PRICE` times the share of that panel which is used.
That is solved exactly, by backward induction, for a race between the three leading answers under a
uniform prior. The intended emotion plays no part, so the rule cannot favour it.
"""

from collections.abc import Iterable
from functools import cache

PRICE = 0.31
MAX_PANEL = 48  # beyond it, the induction would keep a participant waiting

Race = tuple[int, int, int]


def _ranked(counts: Iterable[int]) -> Race:
    first, second, third, *_ = *sorted(counts, reverse=True), 0, 0, 0
    return first, second, third


def _next_votes(race: Race) -> list[tuple[float, Race]]:
    a, b, c = race
    total = a + b + c + 3
    steps = ((a + 1, (a + 1, b, c)), (b + 1, (a, b + 1, c)), (c + 1, (a, b, c + 1)))
    return [(weight / total, after) for weight, after in steps]


@cache
def _miss(race: Race, left: int) -> float:
    """The chance that the race's first answer is behind another once `left` more have voted."""
    a, b, c = race
    if a >= max(b, c) + left or a + left < max(b, c):
        return float(a < max(b, c))
    return sum(p * _miss((a, max(b, c), min(b, c)), left - 1) for p, (a, b, c) in _next_votes(race))


def _going_on(race: Race, left: int, panel: int) -> float:
    later = sum(p * _loss(_ranked(after), left - 1, panel) for p, after in _next_votes(race))
    return PRICE / panel + later


@cache
def _loss(race: Race, left: int, panel: int) -> float:
    now = _miss(race, left)
    return now if now <= PRICE / panel else min(now, _going_on(race, left, panel))


@cache
def _settled(race: Race, left: int, panel: int) -> bool:
    return left <= 0 or (race[0] > race[1] and _miss(race, left) <= _going_on(race, left, panel))


def ratings_wanted(counts: Iterable[int], given: int, first: int, panel: int) -> int:
    """How many ratings a clip needs in all, at the least: `given` if it is settled.

    `counts` are the votes for each answer; `given` also counts those who did not know. Every clip
    gets `first` ratings and none more than `panel`. Asking for the least that could settle the clip
    lets several raters work on it at once without one rating being wasted.
    """
    a, b, c = _ranked(counts)
    while given < first or not _settled((a, b, c), panel - given, panel):
        a, given = a + 1, given + 1
    return given
