"""Plain grey furniture: a stool wherever the figure sits, and an action's door or table."""

from collections.abc import Iterator

import numpy as np

from corpus.motion.model import Motion
from studies.avatar.camera import main_heading
from studies.avatar.figures import WORLD
from studies.avatar.geometry import Array, affine, yaw
from studies.avatar.proportions import FINGERS, WRISTS
from studies.avatar.solids import Finish, Patch, box, turned

_GREY, _STEEL = Finish(0.72), Finish(0.6)


def _placed(patches: list[Patch], heading: float, origin: Array) -> Iterator[Patch]:
    place = affine(yaw(heading), origin)
    return (patch._replace(placement=place @ patch.placement) for patch in patches)


def stool(top: Array) -> Iterator[Patch]:
    """Round and backless, so that it hides little and suits any way of sitting."""
    height = float(top[1])
    patches = [
        *turned(WORLD, _GREY, (-0.04, -0.032, -0.008, 0), (0.175, 0.182, 0.175), (0, height, 0)),
        *turned(WORLD, _STEEL, (0, 0.01, height - 0.035, height - 0.03), (0.024,) * 3),
        *turned(WORLD, _STEEL, (0, 0.001, 0.02), (0.17, 0.13)),
    ]
    return _placed(patches, 0, top * (1, 0, 1))


def _furthest_reach(body: Motion) -> tuple[float, Array, tuple[int, int]]:
    """The figure's heading, its joints in axes that face that way, and when which hand leads."""
    heading = main_heading(body)
    joints = body.positions @ yaw(heading)
    frame, side = np.unravel_index(joints[:, FINGERS, 2].argmax(), (body.frames, 2))
    return heading, joints, (int(frame), int(side))


def working_height(body: Motion) -> float:
    """The height of a table that the hands would work just above."""
    _, joints, _ = _furthest_reach(body)
    hands = (joints[:, WRISTS] + joints[:, FINGERS]) / 2
    out = hands[..., 2] > hands[..., 2].max() - 0.15
    return float(np.percentile(hands[out][:, 1], 10)) - 0.08


def door(body: Motion) -> Iterator[Patch]:
    """At the hand's furthest reach. It stands between figure and camera, so it is see-through."""
    heading, joints, (frame, side) = _furthest_reach(body)
    pane, post = Finish(0.7, opacity=0.25), Finish(0.6, opacity=0.5)
    patches = [
        *box(WORLD, pane, (0, 1.0, 0.02), (0.86, 2.0, 0.02)),
        *box(WORLD, post, (-0.445, 1.0, 0.02), (0.03, 2.0, 0.04)),
        *box(WORLD, post, (0.445, 1.0, 0.02), (0.03, 2.0, 0.04)),
        *box(WORLD, post, (0, 2.015, 0.02), (0.92, 0.03, 0.04)),
        *box(WORLD, _STEEL, (0.31, 1.02, 0.02), (0.11, 0.018, 0.08)),
    ]
    x = (joints[frame, 0, 0] + joints[frame, FINGERS[side], 0]) / 2
    return _placed(patches, heading, yaw(heading) @ np.array([x, 0, joints[..., 2].max()]))


def table(body: Motion, height: float) -> Iterator[Patch]:
    """Under the hands' furthest reach, and clear of the legs and of a hand that hangs below it."""
    heading, joints, (frame, side) = _furthest_reach(body)
    patches = box(WORLD, _GREY, (0, height - 0.0125, 0.3), (1.1, 0.025, 0.6))
    for x in (-0.5, 0.5):
        for z in (0.05, 0.55):
            heights = (0, 0.005, height - 0.02, height - 0.015)
            patches += turned(WORLD, _STEEL, heights, (0.014,) * 3, at=(x, 0, z))
    reach, hands = joints[frame, FINGERS[side], 2], joints[:, [*WRISTS, *FINGERS]]
    hanging = hands[..., 2].max(where=hands[..., 1] < height, initial=-np.inf) + 0.03
    edge = max(reach - 0.4, joints[:, 0, 2].max() + 0.2, min(hanging, reach - 0.1))
    return _placed(patches, heading, yaw(heading) @ np.array([joints[frame, 0, 0], 0, edge]))
