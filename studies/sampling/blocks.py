"""Fixed blocks of clips (Fourati 8.2.3)."""

from collections.abc import Hashable, Sequence
from random import Random

from studies.sampling.allocation import Candidate, allocate


def blocks_of(candidates: Sequence[Candidate], size: int, seed: int) -> list[list[int]]:
    """Every clip in one block of `size`; only the last two may be shorter, by half at most.

    As far as the clips allow, a block crosses two actors and two actions with a quarter of `size`
    emotions. What is left over is dealt out to be as varied as it can.
    """
    random = Random(seed)
    groups: list[dict[Hashable, int]] = []
    for trait, width in enumerate((2, max(1, size // 4), 2)):
        values = list(dict.fromkeys(candidate.traits[trait] for candidate in candidates))
        random.shuffle(values)
        groups.append({value: place // width for place, value in enumerate(values)})
    tiles: dict[tuple[int, ...], list[Candidate]] = {}
    for candidate in candidates:
        tile = tuple(group[value] for group, value in zip(groups, candidate.traits, strict=True))
        tiles.setdefault(tile, []).append(candidate)
    blocks = [[each.id for each in tile] for tile in tiles.values() if len(tile) == size]
    left = [each for tile in tiles.values() if len(tile) != size for each in tile]
    random.shuffle(left)
    while left:
        blocks.append(allocate(left[: 10 * size], size, random))
        left = [each for each in left if each.id not in blocks[-1]]
    if len(blocks) > 1 and 2 * len(blocks[-1]) < size:
        both = blocks[-2] + blocks[-1]
        blocks[-2:] = both[::2], both[1::2]
    return blocks
