"""The one body, 1.72 m tall and of no particular sex, that every actor is given."""

import numpy as np

from corpus.motion.model import PARENTS, Joint, Part
from corpus.motion.rotations import length
from studies.avatar.geometry import Array, rotate

_TRUNK = [(0, 0.91, 0), (0, 1.088, 0), (0, 1.266, 0), (0, 1.444, 0), (0, 1.535, 0), (0, 1.72, 0)]
_ARM = np.array([(0.178, 1.394, 0), (0.178, 1.104, 0), (0.178, 0.854, 0), (0.178, 0.674, 0)])
_LEG = np.array([(0.088, 0.91, 0), (0.088, 0.49, 0), (0.088, 0.08, 0), (0.088, 0.02, 0.185)])
_MIRROR = np.array([-1, 1, 1])

# Where each joint is when the figure stands on the origin facing +Z, with hanging arms.
REST: Array = np.concatenate([_TRUNK, _ARM, _ARM * _MIRROR, _LEG, _LEG * _MIRROR])
# Each joint's distance from its parent; the pelvis, which has none, counts as its own.
PARENT = np.maximum(PARENTS, 0)
BONES: Array = length(REST - REST[PARENT])

# Pairs are (left, right), and SIDES gives each one's sign along the figure's X axis.
SIDES = np.array([1.0, -1.0])
SHOULDERS = np.array([Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER])
ELBOWS, WRISTS, FINGERS = SHOULDERS + 1, SHOULDERS + 2, SHOULDERS + 3
HIPS = np.array([Joint.LEFT_HIP, Joint.RIGHT_HIP])
KNEES, ANKLES, TOES = HIPS + 1, HIPS + 2, HIPS + 3
HANDS = np.array([Part.LEFT_HAND, Part.RIGHT_HAND])
FEET = np.array([Part.LEFT_FOOT, Part.RIGHT_FOOT])

# How far the mannequin's surface can be from each joint.
GIRTH: Array = np.array(
    [
        0.13,
        0.11,
        0.13,
        0.07,
        0.11,
        0.04,
        *[0.06, 0.04, 0.04, 0.03] * 2,
        *[0.08, 0.055, 0.1, 0.04] * 2,
    ]
)

# The centres of the heel and of the ball, from the ankle in the foot's axes, and their radius.
HEEL, BALL = np.array([0, -0.058, -0.02]), np.array([0, -0.058, 0.125])
SOLE = 0.022
SEAT_TO_HIP = 0.08  # from the top of a seat up to the hip joints


def sole_heights(ankles: Array, feet: Array) -> Array:
    """The height of each foot's lowest point, toes apart: they bend."""
    lowest = np.minimum(rotate(feet, HEEL)[..., 1], rotate(feet, BALL)[..., 1])
    heights: Array = ankles[..., 1] + lowest - SOLE
    return heights
