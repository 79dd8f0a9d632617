"""What carries the figure's weight: the floor, and a seat wherever it sits."""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.model import Joint, Motion
from corpus.motion.rotations import dot, length
from corpus.motion.stretches import stretches
from studies.avatar.geometry import UP, Array, ease, unit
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
_SITTING = 0.65  # the cosine of the thighs' angle from hanging, below which one may be sitting
# Joints whose mean is near the body's centre of mass.
_WEIGHTY = [Joint.PELVIS, Joint.SPINE, Joint.CHEST, Joint.NECK, Joint.HEAD, *HIPS, *KNEES]
_NOT_FEET = np.setdiff1d(np.arange(len(Joint)), [*ANKLES, *TOES])


def ground_height(body: Array, feet: Array, rate: float) -> Array:
    """The floor under each frame. It follows a drifting recording, but not a jump."""
    lowest = np.minimum(
        sole_heights(body[:, ANKLES], feet).min(axis=1),
        (body[:, _NOT_FEET, 1] - GIRTH[_NOT_FEET]).min(axis=1),
    )
    reach = _FLIGHT * rate / 2
    return smooth(running_max(-running_max(-lowest, reach), reach), reach)


def _posture(body: Array) -> tuple[Array, Array, Array]:
    """The cosines of the thighs' and the trunk's lean, and the hips' height over the feet."""
    thighs = unit(body[:, HIPS] - body[:, KNEES])[..., 1].mean(axis=1)
    trunk = unit(body[:, Joint.NECK] - body[:, Joint.PELVIS])[:, 1]
    return thighs, trunk, body[:, Joint.PELVIS, 1] - body[:, ANKLES, 1].min(axis=1)


def _kneeling(body: Array) -> NDArray[np.bool_]:
    down: NDArray[np.bool_] = body[:, KNEES, 1].min(axis=1) - body[:, ANKLES, 1].min(axis=1) < 0.12
    return down


def seated_throughout(body: Array) -> bool:
    thighs, trunk, hips = _posture(body)
    travel = length(np.ptp(body[:, Joint.PELVIS, ::2], axis=0))
    if thighs.max() > 0.75 or travel > 0.4 or _kneeling(body).mean() > 0.5:
        return False
    return bool(np.median(thighs) < _SITTING and np.median(trunk) > 0.4 and np.median(hips) > 0.25)


def sit(body: Array, feet: Array) -> Array:
    """Put a seated body on a seat, in place, and return where its ankles belong.

    A suit of inertial sensors infers its place from the feet, which carry no weight here. So the
    height of the hips, and any shift that hips and feet make together, say nothing.
    """
    supports = body[:, [Joint.PELVIS, *ANKLES]]
    shifts = supports - np.median(supports, axis=0)
    shared = shifts.min(axis=1).clip(min=0) + shifts.max(axis=1).clip(max=0)
    shared[:, 1] = body[:, Joint.PELVIS, 1]
    body -= shared[:, None]

    soles = sole_heights(body[:, ANKLES], feet)
    resting = np.percentile(soles, 30, axis=0)
    floor = resting.min()
    body[..., 1] -= floor
    # A foot that stays well above the other is crossed over a knee, or on a rung.
    lifts = soles - np.where(resting - floor < 0.1, resting, floor)
    ankles: Array = body[:, ANKLES]
    ankles[..., 1] += lifts * ease(lifts, 0.01, 0.06) - (soles - floor)
    return ankles


def find_seats(motion: Motion) -> Array:
    """(seats, 3): the middle of the top of each seat that a retargeted motion needs."""
    body = motion.positions.astype(float)
    pelvis = body[:, Joint.PELVIS]
    forward = unit(np.cross(body[:, HIPS[0]] - body[:, HIPS[1]], UP))
    tops = pelvis - SEAT_TO_HIP * UP - 0.04 * forward
    if seated_throughout(body):
        return np.array([np.median(tops, axis=0)])

    thighs, trunk, hips = _posture(body)
    speed = length(np.diff(pelvis, axis=0, prepend=pelvis[:1])) * motion.rate
    resting = (thighs < _SITTING) & (trunk > 0.2) & (hips > 0.2) & (speed < 0.2) & ~_kneeling(body)
    # A squat keeps its weight over the feet. With the weight behind them, a seat must bear it.
    weight = body[:, _WEIGHTY].mean(axis=1, keepdims=True)
    borne = dot(body[:, ANKLES] - weight, forward[:, None]).min(axis=1) > 0.1
    seats: list[Array] = []
    for start, stop in stretches(resting):
        upright = (trunk[start:stop] > 0.85) & (hips[start:stop] > 0.3)
        # A clip that was cut from a longer one may show only a moment of the sitting.
        enough = 0.1 if start == 0 or stop == motion.frames else 0.4
        if borne[start:stop].sum() > enough * motion.rate or upright.sum() > 2 * motion.rate:
            top = np.median(tops[start:stop], axis=0)
            if all(length(top - seat) > 0.35 for seat in seats):
                seats.append(top)
    return np.reshape(seats, (-1, 3))
