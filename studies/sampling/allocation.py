"""Which clips the next rater gets."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Candidate:
    id: int
    traits: tuple[Hashable, ...]  # actor, emotion and action
    taken: int = 0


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
        left.remove(best)
        seen.update(enumerate(best.traits))
        chosen.append(best.id)
    random.shuffle(chosen)
    return chosen
