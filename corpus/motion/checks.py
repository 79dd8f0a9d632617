"""Finding what should not be analysed as it stands: a T-pose, jumps and impossible poses."""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats
from corpus.motion.compiling import compiled
from corpus.motion.gaps import warnings
from corpus.motion.held import LIMB_ROOTS
from corpus.motion.model import Motion, Note, Part
from corpus.motion.rotations import LEFT, Array, dot, unit

_LIMB_ROOTS = tuple(LIMB_ROOTS.tolist())
_FAULTS = (
    ("jump", "A joint jumps further between two frames than a person can move"),
    ("impossible_pose", "A knee bends the wrong way"),
    ("impossible_pose", "An arm or a leg changes its length"),
    ("impossible_pose", "The head or the trunk is twisted further than a person can turn"),
)
_FIRST_LEG, _HEAD, _CHEST, _PELVIS = 2, int(Part.HEAD), int(Part.CHEST), int(Part.PELVIS)


def opening_t_pose(motion: Motion) -> list[Note]:
    """An acted T-pose flows into the take and is on its clock, so it is pointed out, not cut."""
    if not _in_t_pose(motion.cut(0, 1))[0]:
        return []
    frames = int(np.append(_in_t_pose(motion.cut(0, int(60 * motion.rate))), False).argmin())
    text = "The take opens with the actor holding a T-pose, which a segment should leave out."
    return [Note("t_pose", text, "warning", 0.0, frames / motion.rate)]


def _in_t_pose(motion: Motion) -> NDArray[np.bool_]:
    arms = LIMB_ROOTS[:_FIRST_LEG]
    reaches = unit(motion.positions[:, arms + 2] - motion.positions[:, arms])
    outwards = dot(reaches, motion.orientations[:, None, Part.CHEST, :, LEFT])
    return (outwards[:, 0] > 0.9) & (outwards[:, 1] < -0.9)


def faults(motion: Motion, bones: Array) -> list[Note]:
    """`bones` (4, 2) are the usual lengths in the arms and legs, or NaN."""
    flags = np.zeros((len(_FAULTS), motion.frames), np.bool_)
    # Beyond the noise of 6 cm, the change of speed in a hard kick or throw: 600 m/s2.
    leap = 0.06 + 600 / motion.rate**2
    _flag(motion.positions, motion.orientations, motion.measured, bones, leap, flags)
    return [
        note
        for fault in np.flatnonzero(flags.any(1))
        for kind, text in [_FAULTS[fault]]
        for note in warnings(kind, flags[fault], motion.rate, lambda _: text)  # noqa: B023
    ]


@compiled
def _flag(
    at: Floats,
    axes: Floats,
    measured: NDArray[np.bool_],
    bones: Array,
    leap: float,
    flags: NDArray[np.bool_],
) -> None:
    for f in range(len(at)):
        for joint in range(at.shape[1] if f > 1 else 0):
            change = np.float32(0)
            for c in range(3):
                step = at[f, joint, c] - at[f - 1, joint, c]
                change += (step - at[f - 1, joint, c] + at[f - 2, joint, c]) ** 2
            if change > leap * leap and measured[f, joint] and measured[f - 2, joint]:
                flags[0, f] = True
        for limb in range(4):
            root = _LIMB_ROOTS[limb]
            if not (measured[f, root] and measured[f, root + 1] and measured[f, root + 2]):
                continue
            upper = lower = bend = 0.0
            for c in range(3):
                a, b = (c + 1) % 3, (c + 2) % 3
                upper += (at[f, root + 1, c] - at[f, root, c]) ** 2
                lower += (at[f, root + 2, c] - at[f, root + 1, c]) ** 2
                bend += axes[f, _PELVIS, c, 0] * (
                    (at[f, root + 1, a] - at[f, root, a])
                    * (at[f, root + 2, b] - at[f, root + 1, b])
                    - (at[f, root + 1, b] - at[f, root, b])
                    * (at[f, root + 2, a] - at[f, root + 1, a])
                )
            if limb >= _FIRST_LEG and bend < -0.5 * bones[limb, 0] * bones[limb, 1]:
                flags[1, f] = True
            upper, lower = upper / bones[limb, 0] ** 2, lower / bones[limb, 1] ** 2
            if min(upper, lower) < 0.6**2 or max(upper, lower) > 1.4**2:
                flags[2, f] = True
        neck = waist = 0.0
        for c in range(3):
            neck += axes[f, _HEAD, c, 0] * axes[f, _CHEST, c, 0]
            waist += axes[f, _PELVIS, c, 0] * axes[f, _CHEST, c, 0]
        flags[3, f] = neck < -0.4 or waist < 0.1  # 114 and 84 degrees
