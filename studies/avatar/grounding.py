"""What carries the figure's weight: the floor, and a seat wherever it sits."""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.model import Joint, Motion
from studies.avatar.geometry import UP, Array, unit
from studies.avatar.proportions import (
    ANKLES,
    GIRTH,
    HIPS,
    KNEES,
    SEAT_TO_HIP,
    TOES,
    sole_heights,
)
from studies.avatar.timing import running_max, smooth

_FLIGHT = 1.0  # seconds: longer than anyone stays in the air
_NOT_FEET = np.setdiff1d(np.arange(len(Joint)), [*ANKLES, *TOES])


def ground_height(body: Array, feet: Array, rate: float) -> Array:
    """The floor under each frame. It follows a drifting recording, but not a jump."""
    lowest = np.minimum(
        sole_heights(body[:, ANKLES], feet).min(axis=1),
        (body[:, _NOT_FEET, 1] - GIRTH[_NOT_FEET]).min(axis=1),
    )
    reach = _FLIGHT * rate / 2
    return smooth(running_max(-running_max(-lowest, reach), reach), reach)


def _sitting_posture(body: Array) -> NDArray[np.bool_]:
    thighs = unit(body[:, KNEES] - body[:, HIPS])[..., 1]
    trunk = unit(body[:, Joint.NECK] - body[:, Joint.PELVIS])[:, 1]
    clearance = body[:, Joint.PELVIS, 1] - body[:, ANKLES, 1].min(axis=1)
    return (thighs.mean(axis=1) > -0.6) & (trunk > 0.2) & (clearance > 0.2)


def seated_throughout(body: Array) -> bool:
    return bool(_sitting_posture(body).mean() > 0.9)


def sit(body: Array, feet: Array, rate: float) -> Array:
    body[..., 1] -= ground_height(body, feet, rate)[:, None]
    return body[:, ANKLES]


def find_seats(motion: Motion) -> Array:
    """(seats, 3): the middle of the top of each seat that a retargeted motion needs."""
    body = motion.positions.astype(float)
    if seated_throughout(body):
        return np.median(body[:, :1], axis=0) - SEAT_TO_HIP * UP
    return np.zeros((0, 3))
