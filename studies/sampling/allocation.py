"""Which clips the next rater gets."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf
from random import Random

# The criteria are packed into one number. Each weight outweighs all that the later ones add up to.
_TAKEN, _CONDITION, _AHEAD, _TRAIT = 2**60, 2**40, 2**24, 1


@dataclass(frozen=True)
class Candidate:
    id: int
    traits: tuple[Hashable, ...]  # actor, emotion and action
    taken: int = 0  # how far its clip has come
    # Where candidates show one clip in several conditions: which, and how far that one has come.
    clip: int | None = None
    condition: Hashable = None
    ahead: int = 0


def _kinship(candidate: Candidate) -> Iterator[tuple[Hashable, float]]:
    """What it may share with others, and what its being chosen adds to their cost."""
    yield ("itself", candidate.id) if candidate.clip is None else ("clip", candidate.clip), inf
    if candidate.condition:
        yield ("condition", candidate.condition), _CONDITION
    for trait in enumerate(candidate.traits):
        yield trait, _TRAIT


def allocate(candidates: Sequence[Candidate], count: int, random: Random) -> list[int]:
    """Up to `count` ids in random order, and no clip twice.

    The least taken clips come first, then equal shares of the conditions, then the most varied.
    """
    shuffled = list(candidates)
    random.shuffle(shuffled)
    costs: list[float] = [each.taken * _TAKEN + each.ahead * _AHEAD for each in shuffled]
    kin: dict[Hashable, list[int]] = defaultdict(list)
    for place, candidate in enumerate(shuffled):
        for shared, _ in _kinship(candidate):
            kin[shared].append(place)
    chosen: list[int] = []
    while len(chosen) < count and (least := min(costs, default=inf)) < inf:
        best = shuffled[costs.index(least)]
        chosen.append(best.id)
        for shared, cost in _kinship(best):
            for place in kin[shared]:
                costs[place] += cost
    random.shuffle(chosen)
    return chosen


def session_size(lacking: int, deepest: int, most: int, conditions: int) -> int:
    """The `lacking` ratings, shared evenly among the fewest raters, so that the last has no stub.

    `deepest` is the most that one clip lacks, and `conditions` those that vary within a rater.
    """
    raters = max(deepest, ceil(lacking / most))
    return min(most, ceil(lacking / raters / conditions) * conditions)
