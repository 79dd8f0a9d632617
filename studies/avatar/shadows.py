"""The figure's shadow, as blurred lines on the floor that sharpen and darken towards a contact."""

import numpy as np

from corpus.motion.model import Joint
from studies.avatar.geometry import Array
from studies.avatar.proportions import ANKLES, FINGERS, HIPS, KNEES, SHOULDERS, TOES

_CASTERS = np.array(
    [
        (Joint.PELVIS, Joint.HEAD),
        *zip(SHOULDERS, FINGERS, strict=True),
        *zip(HIPS, KNEES, strict=True),
        *zip(KNEES, ANKLES, strict=True),
        *zip(ANKLES, TOES, strict=True),
    ]
)
_GIRTHS = np.array([0.26, 0.05, 0.05, 0.1, 0.1, 0.08, 0.08, 0.085, 0.085])[:, None]
_DARKNESS = np.array([0.5, 0.15, 0.15, 0.2, 0.2, 0.16, 0.16, 0.45, 0.45])[:, None]
_SLANT = np.array([0.22, 0.18])  # right and ahead, for each metre of height: away from the key


def cast_shadows(joints: Array, views: Array, seats: Array) -> Array:
    """(frames, shadows, 8), as `draw_floor` takes them. `seats` is (seats, 3)."""
    feet_of_seats = np.broadcast_to((seats * (1, 0, 1))[:, None], (len(joints), len(seats), 2, 3))
    ends = np.concatenate([joints[:, _CASTERS], feet_of_seats], axis=1)
    # A foot's shadow lies under the sole, which begins behind the ankle.
    soles = ends[:, len(_CASTERS) - 2 : len(_CASTERS)]
    soles -= 0.2 * np.diff(soles, axis=2) * (1, 0, 1)
    girths = np.concatenate([_GIRTHS, np.full((len(seats), 1), 0.3)])
    darkness = np.concatenate([_DARKNESS, np.full((len(seats), 1), 0.3)])

    eyes = -(views[:, None, :3, 3] @ views[:, :3, :3])[:, None]
    right_x, right_z = views[:, 0, 0, None, None], views[:, 0, 2, None, None]
    x, z = ends[..., 0] - eyes[..., 0], ends[..., 2] - eyes[..., 2]
    heights = np.maximum(ends[..., 1] - 0.075, 0)
    places = np.stack([x * right_x + z * right_z, x * right_z - z * right_x], axis=-1)
    places += heights[..., None] * _SLANT
    radii = girths + 0.25 * heights
    dark = darkness * (girths / radii) / (1 + heights / (8 * girths))
    return np.concatenate([places.reshape(*radii.shape[:2], 4), radii, dark], axis=-1)
