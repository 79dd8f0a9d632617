"""Point-light displays (Johansson's), and the two usual controls."""

import numpy as np

from corpus.motion.model import Joint, Motion
from studies.avatar.camera import Shot
from studies.avatar.geometry import Array
from studies.avatar.proportions import ANKLES, ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS
from studies.avatar.style import Style

RADIUS = 0.022  # metres, at the camera's distance


def light_paths(body: Motion, shot: Shot, style: Style) -> Array:
    """(frames, lights, 2): each light's tangent right of and below the middle of the picture."""
    marked = [*SHOULDERS, *ELBOWS, *WRISTS, *HIPS]
    if style.body == "full":
        marked += [*KNEES, *ANKLES]
    head = body.positions[:, [Joint.HEAD, Joint.HEAD_TOP]].mean(axis=1, keepdims=True)
    points = np.concatenate([head, body.positions[:, marked]], axis=1)
    seen = points @ shot.views[:, :3, :3].swapaxes(1, 2) + shot.views[:, None, :3, 3]
    paths: Array = seen[..., :2] / seen[..., 2:]
    if style.display == "points-inverted":
        paths[..., 1] *= -1
    if style.display == "points-scrambled":
        # Each light keeps its own movement, from another place in the area that the figure covers.
        # All clips share the draw, so the layout tells them no further apart than their movement.
        draws = np.random.RandomState(1).random_sample((2, paths.shape[1])).argsort().T
        low, high = paths.min(axis=0), paths.max(axis=0)
        least, most = low.min(axis=0) - low, high.max(axis=0) - high
        paths += least + (most - least) * draws / draws.max()
    return paths
