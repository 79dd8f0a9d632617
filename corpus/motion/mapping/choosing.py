"""Choosing between names, shape and a person's answer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from corpus.motion.capture import Capture, Floats, Skeleton
from corpus.motion.mapping.anatomy import anatomy
from corpus.motion.mapping.by_name import by_name
from corpus.motion.mapping.by_shape import by_shape
from corpus.motion.mapping.figure import Figure
from corpus.motion.mapping.layout import (
    ARM,
    ASKED_JOINTS,
    LEG,
    REQUIRED_JOINTS,
    Layout,
    UnsureMapping,
    both,
)
from corpus.motion.model import MotionError, Note
from corpus.motion.names import SIDES, parse
from corpus.motion.placing import upright
from corpus.motion.rotations import dot, typical, unit

Answers = Callable[[str], Mapping[str, str] | None]

_CLEAR_BEND = 0.15  # of `Figure.handedness`: about 4 degrees in both knees
_QUADRUPED = "this is a quadruped or another animal on all fours, not a person"


def choose(capture: Capture, sample: Floats, mapping_for: Answers | None) -> Figure:
    skeleton = capture.skeleton
    named = by_name(skeleton)
    if _complete(named):
        figure = _on_two_legs(
            Figure(named if capture.sided else replace(named, sided=False), sample)
        )
        if figure.human and (capture.sided or abs(figure.handedness) > _CLEAR_BEND):
            return _sides_settled(figure)
    answer = mapping_for(skeleton.signature) if mapping_for else None
    if answer is not None:
        return _answered(skeleton, sample, answer)

    guess = named
    if figures := [Figure(layout, sample) for layout in by_shape(skeleton)]:
        figure = _sides_settled(_on_two_legs(max(figures, key=_girdles_agree)))
        clear = abs(figure.handedness) > _CLEAR_BEND and _girdles_agree(figure) > 0.85
        if figure.human and (figure.layout.sided or clear):
            return figure
        if len(named.nodes) < len(figure.layout.nodes):
            guess = figure.layout
    stems = " ".join(name.stem for name in parse(skeleton.names))
    if any(word in stems for word in ("hind", "paw", "hoof", "frontleg", "foreleg")):
        raise MotionError(_QUADRUPED)
    # With both legs recognised, too few names are left over to complete a pair of arms.
    if named.has(*both(*LEG)) and _unused(named) < sum(not named.has(j) for j in both(*ARM)):
        raise too_little("the arms")
    if len(skeleton.names) < len(REQUIRED_JOINTS):
        raise too_little("the trunk and both arms")
    raise unsure(capture, sample, guess)


def _unused(layout: Layout) -> int:
    """How many nodes belong neither to the limbs that were found nor to the middle of the body."""
    skeleton = layout.skeleton
    limbs = [node for joint, node in layout.nodes.items() if joint in both(*ARM, *LEG)]
    used = {n for node in limbs for n in skeleton.below(node)} | set(layout.back)
    return len(skeleton.names) - len(used.union(layout.nodes.values()))


def too_little(lacking: str) -> MotionError:
    return MotionError(f"the file covers too little of the body: it lacks {lacking}")


def unsure(capture: Capture, sample: Floats, guess: Layout) -> UnsureMapping:
    skeleton = capture.skeleton
    seen = np.isfinite(sample[:, 0]).all(1)
    fullest = np.flatnonzero(seen.sum(0) == seen.sum(0).max())
    # Spread limbs are the easiest to tell apart.
    spread = np.nan_to_num(sample[:, 0][:, :, fullest]).std(0).prod(0)
    pose = sample[:, 0, :, fullest[spread.argmax()]].astype(np.float64)
    known = np.isfinite(pose).all(1)
    if not known.any():
        raise MotionError("no frame holds a position")
    pose[~known] = pose[known].mean(0)
    extent = np.ptp(pose, axis=0)
    axis = int(extent.argmax()) if extent.max() > 1.5 * extent[capture.up] else capture.up
    question: dict[str, Any] = {
        "names": list(skeleton.names),
        "parents": list(skeleton.parents),
        "pose": (pose @ upright(axis, 1).T).round(4).tolist(),
        "guess": {j: skeleton.names[node] for j, node in guess.nodes.items() if j in ASKED_JOINTS},
    }
    misfit = capture.sided and _complete(by_name(skeleton))
    doubt = "as named do not have a person's proportions" if misfit else "are unknown"
    message = f"the joints or markers {doubt}: import the file in the console to say which is which"
    return UnsureMapping(message, skeleton.signature, question)


def _complete(layout: Layout) -> bool:
    """Both arms, and a pelvis. A rig's legs are both whole, or both not there."""
    legs = [layout.has(joint) for joint in both(*LEG)]
    if layout.skeleton.rest is not None and any(legs) != all(legs):
        return False
    if layout.skeleton.rest is not None and not any(legs) and by_shape(layout.skeleton):
        return False
    return layout.has(*both(*ARM)) and (layout.has(*both("hip")) or layout.has("pelvis"))


def _on_two_legs(figure: Figure) -> Figure:
    """A person may crawl, so a rig that stands upright at rest is never taken for an animal."""
    stands = figure.layout.skeleton.rest is not None and anatomy(figure.layout).standing is not None
    if not stands and figure.quadruped:
        raise MotionError(_QUADRUPED)
    return figure


def _girdles_agree(figure: Figure) -> float:
    return float(typical(dot(unit(figure.widths[:, 0]), unit(figure.widths[:, 1]))))


def _sides_settled(figure: Figure) -> Figure:
    """Where nothing names the sides, take those under which the knees bend forwards."""
    layout = figure.layout
    if layout.sided or figure.handedness >= 0:
        return figure
    other = dict(zip(SIDES, SIDES[::-1], strict=True))
    nodes = {}
    for name, node in layout.nodes.items():
        side, _, joint = name.partition("_")
        nodes[f"{other[side]}_{joint}" if side in other else name] = node
    return Figure(replace(layout, nodes=nodes), figure.sample)


def _answered(skeleton: Skeleton, sample: Floats, answer: Mapping[str, str]) -> Figure:
    def wrong(reason: str) -> MotionError:
        return MotionError(f"the saved joint mapping is wrong: {reason.replace('_', ' ')}")

    answer = {joint: name for joint, name in answer.items() if name}
    if not answer.keys() <= set(ASKED_JOINTS):
        raise wrong("it holds a joint that the canonical body does not have")
    nodes: dict[str, int] = {}
    for joint in ASKED_JOINTS:
        if joint not in answer:
            if joint in REQUIRED_JOINTS:
                raise wrong(f"it lacks the {joint}")
        elif answer[joint] not in skeleton.names:
            raise wrong(f"its {joint} is not in the file")
        elif (node := skeleton.names.index(answer[joint])) in nodes.values():
            raise wrong(f"its {joint} is also given as another joint")
        else:
            nodes[joint] = node
    for limb in () if skeleton.rest is None else (ARM, LEG):
        for side in SIDES:
            for upper, lower in pairwise(f"{side}_{joint}" for joint in limb):
                if lower in nodes and nodes.get(upper) not in skeleton.path(nodes[lower]):
                    raise wrong(f"its {lower} does not hang from its {upper}")
    note = Note("mapping", "The joints follow the mapping that the lab saved for this skeleton.")
    figure = Figure(Layout(skeleton, nodes, note), sample)
    if _girdles_agree(figure) < -0.3:
        raise wrong("left and right are swapped between the arms and the legs")
    if not figure.human:
        raise wrong("the joints do not have a person's proportions")
    return figure
