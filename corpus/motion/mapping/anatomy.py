"""The rest of a rig's body, found in its tree once the limbs are known."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corpus.motion.capture import Skeleton
from corpus.motion.mapping.layout import Layout, both
from corpus.motion.names import SIDES, parse
from corpus.motion.rotations import Array, across, dot, nearest_axis, unit


@dataclass(frozen=True, eq=False)
class Anatomy:
    nodes: dict[str, int]  # the layout's, with "pelvis", "chest", extremities and landmarks
    back: list[int]  # from above the pelvis to below the neck
    stature: float  # rough, in the file's units
    standing: Array | None  # left and up in the rest pose, if that is a standing person


@lru_cache(maxsize=64)
def anatomy(layout: Layout) -> Anatomy:
    skeleton, nodes = layout.skeleton, dict(layout.nodes)
    rest = skeleton.rest
    assert rest is not None
    names = parse(skeleton.names)

    def distance(one: int, other: int) -> float:
        return float(np.linalg.norm(rest[one] - rest[other]))

    shoulder, elbow, wrist = (nodes[f"left_{joint}"] for joint in ("shoulder", "elbow", "wrist"))
    stature = max(distance(shoulder, elbow) + distance(elbow, wrist), 1e-9) / 0.3
    top = max(skeleton.fork(shoulder, nodes["right_shoulder"]), 0)
    if layout.has(*both("hip")):
        nodes["pelvis"] = max(skeleton.fork(nodes["left_hip"], nodes["right_hip"]), 0)
    # Some rigs hang the arms from the neck.
    from_neck = "neck" in names[top].stem and skeleton.parents[top] >= 0
    nodes["chest"] = skeleton.parents[top] if from_neck else top

    if "head" not in nodes and (head := _head(skeleton, top, nodes)) is not None:
        nodes["head"] = head
    if "head" in nodes and "neck" not in nodes:
        between = [node for node in skeleton.path(nodes["head"])[:-1] if node > nodes["chest"]]
        # A neck that starts inside the chest, as in the CMU rig, has its base one joint up.
        raised = [node for node in between if distance(node, nodes["chest"]) > 0.002 * stature]
        if between:
            nodes["neck"] = (raised or between)[0]
    below_hips = skeleton.path(nodes["pelvis"])
    spine = skeleton.path(nodes["neck"])[:-1] if "neck" in nodes else skeleton.path(top)
    back = [node for node in spine if node not in below_hips]

    for joint, tip, limit in (
        ("head", "head_top", 0.17),
        *((f"{side}_wrist", f"{side}_hand", 0.17) for side in SIDES),
        *((f"{side}_ankle", f"{side}_toe", 0.24) for side in SIDES),
    ):
        if joint not in nodes:
            continue
        near = [
            node
            for node in skeleton.below(nodes[joint])
            if 0.02 * stature < distance(node, nodes[joint]) < limit * stature
            and not any(word in names[node].stem for word in ("prop", "jaw", "eye", "heel"))
        ]
        thumbs = [node for node in near if "thumb" in names[node].stem]
        if thumbs:
            nodes[tip.replace("hand", "thumb")] = thumbs[0]
        if ends := [node for node in near if node not in thumbs]:
            nodes[tip] = max(ends, key=lambda node: distance(node, nodes[joint]))
    return Anatomy(nodes, back, stature, _standing(rest, nodes))


def _head(skeleton: Skeleton, top: int, nodes: dict[str, int]) -> int | None:
    """The last joint before the branch between the arms ends or forks."""
    taken = {node for joint in nodes.values() for node in skeleton.path(joint)}
    branches = [child for child in skeleton.children[top] if child not in taken]
    if not branches:
        return None
    node = max(branches, key=lambda child: len(skeleton.below(child)))
    while len(children := skeleton.children[node]) == 1 and skeleton.children[children[0]]:
        node = children[0]
    return node


def _standing(rest: Array, nodes: dict[str, int]) -> Array | None:
    at = {name: rest[node].astype(np.float64) for name, node in nodes.items()}
    shoulders = (at["left_shoulder"] + at["right_shoulder"]) / 2
    left = unit(at["left_shoulder"] - at["right_shoulder"])
    stack = [shoulders - (at.get("left_hip", at["pelvis"]) + at.get("right_hip", at["pelvis"])) / 2]
    stack += [
        at[hip] - at[ankle]
        for hip, ankle in zip(both("hip"), both("ankle"), strict=True)
        if hip in at and ankle in at
    ]
    up = unit(np.sum(stack, 0))
    arms = [unit(at[f"{side}_wrist"] - at[f"{side}_shoulder"]) for side in SIDES]
    mirrored = arms[0] - 2 * dot(arms[0], left) * left
    if (
        dot(unit(np.array(stack)), up).min() < 0.85
        or abs(dot(left, up)) > 0.25
        or dot(mirrored, arms[1]) < 0.8
        or dot(arms[0], up) > 0.7
    ):
        return None
    up = nearest_axis(up) if abs(up).max() > 0.95 else up
    left = nearest_axis(left) if abs(left).max() > 0.95 else left
    return np.stack([unit(across(left, up)), up])
