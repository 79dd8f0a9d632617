"""Which clips the next rater gets."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Candidate:
    id: int
    traits: tuple[Hashable, ...]  # actor, emotion and action, then any conditions
    taken: int = 0
    clip: int | None = None  # where candidates show one clip in several conditions


def allocate(candidates: Sequence[Candidate], count: int, random: Random) -> list[int]:
    """Up to `count` ids in random order: the least taken, and among equals the most varied."""
    left = list(candidates)
    random.shuffle(left)
    seen: Counter[tuple[int, Hashable]] = Counter()

    def cost(candidate: Candidate) -> tuple[int, int]:
        return candidate.taken, sum(seen[trait] for trait in enumerate(candidate.traits))

    chosen: list[int] = []
    while left and len(chosen) < count:
        best = min(left, key=cost)
        left = [c for c in left if c is not best and (c.clip is None or c.clip != best.clip)]
        seen.update(enumerate(best.traits))
        chosen.append(best.id)
    random.shuffle(chosen)
    return chosen
