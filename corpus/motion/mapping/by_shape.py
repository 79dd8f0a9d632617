"""Finding the limbs of a rig whose names say nothing, from the shape of its tree."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from corpus.motion.capture import Floats, Skeleton
from corpus.motion.mapping.layout import ARM, LEG, Layout
from corpus.motion.model import Note
from corpus.motion.names import SIDES, parse
from corpus.motion.rotations import dot, length, unit

_Chain = list[int]


@lru_cache(maxsize=64)
def by_shape(skeleton: Skeleton) -> tuple[Layout, ...]:
    """The ways to read two pairs of like limbs as a person. The movement must settle the sides."""
    if skeleton.rest is None:
        return ()
    parents = np.array(skeleton.parents)
    bones = np.where(parents < 0, 0, length(skeleton.rest - skeleton.rest[parents])).tolist()
    reach = list(bones)
    for node in reversed(range(len(bones))):
        reach[node] += max((reach[child] for child in skeleton.children[node]), default=0)

    pairs = []
    for children in skeleton.children:
        longest = sorted(children, key=reach.__getitem__)[-6:]
        chains = [_chain(skeleton, child, bones, reach) for child in sorted(longest)]
        pairs += [pair for two in combinations(chains, 2) if (pair := _pair(skeleton.rest, *two))]
    pairs.sort(reverse=True)
    if len(pairs) < 2:
        return ()
    legs, arms = pairs[0][1:], pairs[1][1:]
    if _has_head(skeleton, legs, arms) and not _has_head(skeleton, arms, legs):
        legs, arms = arms, legs
    if len({*legs[0], *legs[1], *arms[0], *arms[1]}) < 12:
        return ()

    names = parse(skeleton.names)
    sides = [[names[limb[1]].side for limb in pair] for pair in (legs, arms)]
    sided = all(set(pair) == set(SIDES) for pair in sides)
    if sided:
        legs, arms = (
            pair if order[0] == "left" else pair[::-1]
            for pair, order in zip((legs, arms), sides, strict=True)
        )
    note = Note("mapping", "The joints were found from the shape of the skeleton.")
    layouts = []
    for order in (arms,) if sided else (arms, arms[::-1]):
        nodes = {
            f"{side}_{joint}": node
            for side, arm, leg in zip(SIDES, order, legs, strict=True)
            for joint, node in zip(ARM + LEG, arm + leg, strict=True)
        }
        layouts.append(Layout(skeleton, nodes, note, sided=sided))
    return tuple(layouts)


def _chain(skeleton: Skeleton, start: int, bones: list[float], reach: list[float]) -> _Chain:
    """The way to a branch's farthest end. Of nodes in one place, the last turns the next bone."""
    chain = [start]
    while children := skeleton.children[chain[-1]]:
        chain.append(max(children, key=reach.__getitem__))
    return [a for a, b in zip(chain, [*chain[1:], -1], strict=True) if b < 0 or bones[b] > 0]


def _pair(rest: Floats, one: _Chain, other: _Chain) -> tuple[float, _Chain, _Chain] | None:
    """If two branches are like limbs: their size, and the joints around their two long bones."""
    count = min(len(one), len(other))
    if count < 3:
        return None
    a, b = rest[one[:count]], rest[other[:count]]
    spans, twins = length(np.diff(a, axis=0)), length(np.diff(b, axis=0))
    # A collar bone can be as long as a forearm, but it starts where its twin does.
    apart = length(a - b)[:-2] > 0.3 * spans[:-1]
    sizes = np.minimum(spans, twins)
    first = int((sizes[:-1] * sizes[1:] * apart).argmax())
    long = slice(first, first + 2)
    alike = apart[first] and np.allclose(spans[long], twins[long], rtol=0.15, atol=0)
    # Twist joints split the long bones, and then nothing stands out as one.
    whole = spans[long].sum() > 0.5 * min(length(a[-1] - a[0]), length(b[-1] - b[0]))
    if not (alike and whole):
        return None
    return float(spans[long].sum()), one[first : first + 3], other[first : first + 3]


def _has_head(skeleton: Skeleton, pair: tuple[_Chain, ...], other: tuple[_Chain, ...]) -> bool:
    """Whether another branch leaves the fork of `pair`, pointing away from the `other` limbs."""
    assert skeleton.rest is not None
    fork = skeleton.fork(pair[0][0], pair[1][0])
    used = {node for limb in pair + other for node in skeleton.path(limb[0])}
    away = unit(
        skeleton.rest[pair[0][0]]
        + skeleton.rest[pair[1][0]]
        - skeleton.rest[other[0][0]]
        - skeleton.rest[other[1][0]]
    )
    ends = [
        [child, *skeleton.below(child)][-1]
        for child in skeleton.children[fork]
        if child not in used
    ]
    return any(dot(unit(skeleton.rest[end] - skeleton.rest[fork]), away) > 0.5 for end in ends)
