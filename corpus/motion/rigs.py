"""A rig's recipe: which way each part faces in its own joint's axes, and where the tips are.

That must come from the rig and not from the take, or a head bowed throughout would read as level.
A rest pose that is a standing person gives it directly. Other rigs lay each joint's axes along its
bone, so the take only has to pick one of four quarter turns about the bone.
"""

import re
from functools import lru_cache

import numpy as np

from corpus.motion.mapping.anatomy import Anatomy, anatomy
from corpus.motion.mapping.figure import Figure
from corpus.motion.mapping.layout import Layout
from corpus.motion.model import JOINT_NAMES, Part
from corpus.motion.names import SIDES
from corpus.motion.placing import Placement
from corpus.motion.recipes import Recipe, add_trunk, sums
from corpus.motion.rotations import (
    FORWARD,
    LEFT,
    UP,
    Array,
    across,
    basis,
    cross,
    dot,
    length,
    nearest_axis,
    typical,
    unit,
)
from corpus.motion.standins import HAND_SHARE, HEAD_SHARE, TOE_OFFSET, foot_slope, levelled

_PARTS = tuple(part.name.lower() for part in Part)
_SPLAYED = 0.17  # sine of 10 degrees


def from_rig(figure: Figure, placement: Placement) -> Recipe:
    if anatomy(figure.layout).standing is not None:
        askew = all(_askew(figure, side) for side in SIDES)
        return _from_rest(figure.layout, placement.mirrored, askew)
    return _recipe(figure.layout, _along_bones(figure, placement))


@lru_cache(maxsize=64)
def _turning(layout: Layout) -> dict[str, int]:
    """The node that turns each part. At a wrist, that is the last of those in the same place."""
    nodes, skeleton = anatomy(layout).nodes, layout.skeleton
    assert skeleton.rest is not None
    turning: dict[str, int] = {
        part: nodes[part] for part in ("pelvis", "chest", "head") if part in nodes
    }
    for side in SIDES:
        wrist = nodes[f"{side}_wrist"]
        way = [node for node in skeleton.path(nodes.get(f"{side}_hand", wrist)) if node >= wrist]
        there = [node for node in way if (skeleton.rest[node] == skeleton.rest[wrist]).all()]
        turning[f"{side}_hand"] = there[-1]
        if f"{side}_ankle" in nodes:
            turning[f"{side}_foot"] = nodes[f"{side}_ankle"]
    return turning


def _basis(column: int, exact: Array, other: int, rough: Array, mirrored: bool) -> Array:
    axes = basis(column, exact, other, rough)
    axes[:, 3 - column - other] *= -1 if mirrored else 1
    return axes


@lru_cache(maxsize=256)
def _known_basis(
    column: int, exact: tuple[float, ...], other: int, rough: tuple[float, ...], mirrored: bool
) -> Array:
    return _basis(column, np.array(exact), other, np.array(rough), mirrored)


@lru_cache(maxsize=128)
def _hand_up(layout: Layout, side: str, askew: bool = False) -> Array:
    nodes, rest = anatomy(layout).nodes, layout.skeleton.rest
    assert rest is not None
    wrist = rest[nodes[f"{side}_wrist"]]
    forearm = unit(rest[nodes[f"{side}_elbow"]] - wrist)
    if askew or f"{side}_hand" not in nodes:
        return forearm
    hand = unit(wrist - rest[nodes[f"{side}_hand"]])
    # The longest finger lies a little off the hand's middle.
    return forearm if dot(hand, forearm) > 0.95 else hand


def _askew(figure: Figure, side: str) -> bool:
    """Whether a hand's end lies square to the arm at rest, and stays so in the take.

    No wrist does that: the end is a thumb's, or one that the exporter points anywhere.
    """
    layout = figure.layout
    hand, forearm = _hand_up(layout, side), _hand_up(layout, side, True)
    if dot(hand, forearm) > 0.5:
        return False
    axes = figure.sample[_turning(layout)[f"{side}_hand"], 1:]
    seen = np.einsum("acf,fc->fa", axes, -unit(figure.bones[:, SIDES.index(side), 1]))
    return bool(typical(dot(seen, forearm)) > max(float(typical(dot(seen, hand))), 0.7))


@lru_cache(maxsize=64)
def _from_rest(layout: Layout, mirrored: bool, askew: bool) -> Recipe:
    body, rest = anatomy(layout), layout.skeleton.rest
    assert body.standing is not None
    assert rest is not None
    at = {name: rest[node].astype(np.float64) for name, node in body.nodes.items()}
    upright = _basis(UP, body.standing[1], LEFT, body.standing[0], mirrored)
    left, up, forward = upright.T
    axes = dict.fromkeys(("pelvis", "chest", "head"), upright)
    for side in SIDES:
        # Thumbs point forwards both in a T-pose, palms down, and with the arms hanging.
        along = _hand_up(layout, side, askew)
        thumb = forward if abs(dot(along, forward)) < 0.8 else up
        axes[f"{side}_hand"] = _basis(UP, along, FORWARD, thumb, mirrored)
        if f"{side}_ankle" in at:
            # The CMU rig rests with each leg swung outwards, foot and all.
            leg = unit(across(at[f"{side}_hip"] - at[f"{side}_ankle"], forward))
            sole = leg if abs(dot(leg, left)) > _SPLAYED else up
            toes = at[f"{side}_toe"] - at[f"{side}_ankle"] if f"{side}_toe" in at else forward
            toes = toes if dot(unit(across(toes, sole)), forward) > 0.7 else forward
            axes[f"{side}_foot"] = _basis(UP, sole, FORWARD, toes, mirrored)
    return _recipe(layout, axes)


def _along_bones(figure: Figure, placement: Placement) -> dict[str, Array]:
    layout, mirrored = figure.layout, placement.mirrored
    nodes, turning = anatomy(layout).nodes, _turning(layout)
    rest, parents = layout.skeleton.rest, layout.skeleton.parents
    assert rest is not None

    def seen_from(node: int, directions: Array) -> Array:
        """The mean of a direction in the world (frames, 3), in the node's own axes."""
        local = np.einsum("acf,fc->fa", figure.sample[node, 1:], directions)
        mean: Array = np.where(local == local, local, 0).mean(0)
        return mean

    def quartered(column: int, bone: Array, other: int, rough: Array) -> Array:
        quarter = nearest_axis(across(rough, bone))
        return _known_basis(column, tuple(bone.tolist()), other, tuple(quarter.tolist()), mirrored)

    def bone(node: int) -> Array:
        return nearest_axis(rest[node] - rest[parents[node]])

    trunk, (shoulders, hips) = unit(figure.trunk), unit(figure.widths).swapaxes(0, 1)
    hips = hips if layout.has("left_hip") else shoulders
    axes = {}
    for part, left in (("pelvis", hips), ("chest", shoulders)):
        side = nearest_axis(seen_from(nodes[part], left))
        axes[part] = quartered(LEFT, side, UP, seen_from(nodes[part], trunk))
    if "head" in nodes:
        head = nodes["head"]
        up = (
            nearest_axis(rest[nodes["head_top"]] - rest[head])
            if "head_top" in nodes
            else bone(head)
        )
        # Some exporters point every end site along X. No head stays square to its neck.
        neck = seen_from(head, unit((figure.sample[head, 0] - figure.sample[parents[head], 0]).T))
        up = nearest_axis(neck) if dot(up, neck) < 0.4 * length(neck) else up
        # A head may look aside for a whole take, so the chest's own axes get the benefit of doubt.
        left = seen_from(head, shoulders) + 0.6 * axes["chest"][:, LEFT]
        axes["head"] = quartered(UP, up, LEFT, left)
    for limb, name in enumerate(SIDES):
        if f"{name}_thumb" in nodes:
            thumb = rest[nodes[f"{name}_thumb"]] - rest[nodes[f"{name}_wrist"]]
        else:  # With nothing twisted, the thumb lies on the side that the elbow bends to.
            thumb = seen_from(nodes[f"{name}_shoulder"], unit(figure.bones[:, limb, 1]))
        axes[f"{name}_hand"] = quartered(UP, _hand_up(layout, name), FORWARD, thumb)
        if f"{name}_toe" in nodes:
            ankle = nodes[f"{name}_ankle"]
            left = hips + (-1 if mirrored else 1) * cross(
                *unit(figure.bones[:, 2 + limb, :2]).swapaxes(0, 1)
            )
            ball = next(node for node in layout.skeleton.path(nodes[f"{name}_toe"]) if node > ankle)
            instep = unit(rest[ball] - rest[ankle])
            world = np.einsum("acf,a->fc", figure.sample[ankle, 1:], instep) @ placement.axes.T
            slope = foot_slope(figure.limbs[:, 2 + limb, 2] @ placement.axes[1], world)
            axes[f"{name}_foot"] = levelled(
                quartered(FORWARD, instep, LEFT, seen_from(ankle, left)), slope
            )
    return {part: axes[part] for part in turning if part in axes}


@lru_cache(maxsize=64)
def _joints(layout: Layout) -> dict[str, Array]:
    """Weights (nodes, 4) for every joint but the tips."""
    body, rest = anatomy(layout), layout.skeleton.rest
    assert rest is not None
    skipped = ("chest", "head_top", "left_hand", "right_hand", "left_toe", "right_toe")
    joints = {j: _point(layout, node) for j, node in body.nodes.items() if j not in skipped}
    pose = np.zeros((len(rest), 4, 3))
    pose[:, 0] = rest
    add_trunk(joints, [_point(layout, node) for node in body.back], pose)
    return joints


def _point(layout: Layout, node: int, offset: Array | float = 0.0, own: float = 1.0) -> Array:
    weights = np.zeros((len(layout.skeleton.names), 4))
    weights[node, 0], weights[node, 1:] = own, offset
    return weights


def _recipe(layout: Layout, axes: dict[str, Array]) -> Recipe:
    body, turning, rest = anatomy(layout), _turning(layout), layout.skeleton.rest
    assert rest is not None
    joints = dict(_joints(layout))
    for part, tip, share in (
        ("head", "head_top", HEAD_SHARE),
        *((f"{side}_hand", f"{side}_hand", -HAND_SHARE) for side in SIDES),
    ):
        if part in turning:
            # A rig's end sites may be missing, stubs or askew: keep only a plausible length.
            reach, up = share * body.stature, axes[part][:, UP]
            own = float(dot(rest[body.nodes.get(tip, turning[part])] - rest[turning[part]], up))
            reach = own if 0.65 * share**2 < own * share / body.stature < 1.4 * share**2 else reach
            joints[tip] = _point(layout, turning[part], reach * up)
    for side in SIDES:
        if f"{side}_foot" in axes:
            joints[f"{side}_toe"] = _toe(layout, body, side, axes[f"{side}_foot"])
    size = 4 * len(rest)
    columns = [
        _point(layout, turning[part], axes[part][:, column], 0.0)
        if part in axes and part in turning
        else None
        for part in _PARTS
        for column in range(3)
    ]
    return Recipe(sums([joints.get(name) for name in JOINT_NAMES], size), sums(columns, size))


def _toe(layout: Layout, body: Anatomy, side: str, foot: Array) -> Array:
    skeleton, ankle = layout.skeleton, body.nodes[f"{side}_ankle"]
    assert skeleton.rest is not None
    if f"{side}_toe" not in body.nodes:
        return _point(layout, ankle, foot @ TOE_OFFSET * body.stature)
    toe = body.nodes[f"{side}_toe"]
    parent = skeleton.parents[toe]
    if (
        parent != ankle
        and length(skeleton.rest[toe] - skeleton.rest[parent]) < 0.005 * body.stature
    ):
        toe = parent
    if not skeleton.children[toe] or re.search("tip|end|nub", skeleton.names[toe], re.I):
        return _point(layout, toe)
    # The rig stops at the ball of the foot.
    instep = unit(skeleton.rest[toe] - skeleton.rest[ankle])
    onwards = instep if body.standing is None else foot[:, FORWARD]
    return _point(layout, toe, 0.035 * body.stature * onwards)
