"""A seeded, stratified sample of clips."""

from collections.abc import Container, Hashable, Sequence
from random import Random

from studies.sampling.allocation import Candidate, allocate


def sample(
    candidates: Sequence[Candidate],
    per_cell: int | None,
    most: int | None,
    seed: int,
    set_aside: Container[int] = (),
) -> list[int]:
    """`per_cell` clips of each actor, emotion and action (Fourati 8.2.2), and `most` in all.

    A clip that is set aside gives way to the next of its cell, and the other cells stay as drawn.
    """
    random = Random(seed)
    cells: dict[tuple[Hashable, ...], list[Candidate]] = {}
    for candidate in random.sample(candidates, len(candidates)):
        cell = cells.setdefault(candidate.traits, [])
        if candidate.id not in set_aside:
            cell.append(candidate)
    drawn = [candidate for cell in cells.values() for candidate in cell[:per_cell]]
    if most and most < len(drawn):
        return sorted(allocate(drawn, most, random))
    return sorted(candidate.id for candidate in drawn)
