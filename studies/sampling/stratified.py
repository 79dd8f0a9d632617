"""Which of a corpus's clips a study shows."""

from collections.abc import Hashable, Sequence
from random import Random

from studies.sampling.allocation import Candidate, allocate


def sample(
    candidates: Sequence[Candidate], per_cell: int | None, most: int | None, seed: int
) -> list[int]:
    """`per_cell` clips of each actor, emotion and action (Fourati 8.2.2), and `most` in all."""
    random = Random(seed)
    cells: dict[tuple[Hashable, ...], list[Candidate]] = {}
    for candidate in candidates:
        cells.setdefault(candidate.traits, []).append(candidate)
    drawn = [
        candidate
        for cell in cells.values()
        for candidate in random.sample(cell, min(per_cell or len(cell), len(cell)))
    ]
    if most and most < len(drawn):
        return sorted(allocate(drawn, most, random))
    return sorted(candidate.id for candidate in drawn)
