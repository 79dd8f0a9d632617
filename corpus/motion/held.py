"""Parts that an exporter carries along in one pose, such as the legs of an upper-body suit."""

import numpy as np

from corpus.motion.gaps import Flags
from corpus.motion.model import Joint, Motion, Note, Part
from corpus.motion.rotations import Array, cross, dot, length

LIMB_ROOTS = np.array([Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.LEFT_HIP, Joint.RIGHT_HIP])
_TWINS = LIMB_ROOTS[[1, 0, 3, 2]]
_ENDS = [Part.LEFT_HAND, Part.RIGHT_HAND, Part.LEFT_FOOT, Part.RIGHT_FOOT]
_LIMBS = ("left_arm", "right_arm", "left_leg", "right_leg")
_TIPS = ("left_hand", "right_hand", "left_foot", "right_foot")

# By the kind of note: the joints that are held, and the part that is held with them.
HELD: dict[str, tuple[list[int], Part]] = {
    f"held_{name}": ([*range(root + first, root + 4)], part)
    for names, first in ((_LIMBS, 1), (_TIPS, 3))
    for name, root, part in zip(names, LIMB_ROOTS.tolist(), _ENDS, strict=True)
} | {
    "held_head": ([Joint.HEAD, Joint.HEAD_TOP], Part.HEAD),
    "held_trunk": ([Joint.SPINE, Joint.CHEST, Joint.NECK, *LIMB_ROOTS[:2].tolist()], Part.CHEST),
}

_STILL = 1e-4  # metres or radians: no joint of a living person is this steady
_DRIFT = 0.01  # metres by which a solver may sway a limb that has no sensor
_SHORTEST = 0.5  # seconds


def unmark(motion: Motion) -> list[Note]:
    """Mark the held parts as unmeasured, in place."""
    # A dozen frames clear nearly every take.
    if motion.duration < _SHORTEST or not _held(motion, motion.frames // 12 + 1):
        return []
    notes = []
    for name in _held(motion, motion.frames // 20_000 + 1):
        joints, part = HELD[f"held_{name}"]
        if motion.measured[:, joints[0]].any():
            motion.measured[:, joints] = motion.oriented[part] = False
            text = f"The {name.replace('_', ' ')} never moves of itself, so it was not measured."
            notes.append(Note(f"held_{name}", text, "info" if name in _TIPS else "warning"))
    return notes


def _steady(values: Array, tolerance: float = _STILL) -> Flags:
    still: Flags = abs(values - values[0]).max((0, 2)) < tolerance
    return still


def _held(motion: Motion, step: int) -> list[str]:
    positions, axes = motion.positions[::step], motion.orientations[::step]
    root, twin, middle, end = (
        positions[:, joints] for joints in (LIMB_ROOTS, _TWINS, LIMB_ROOTS + 1, LIMB_ROOTS + 2)
    )
    lower = end - middle
    upper = middle - root
    bends = np.arctan2(length(cross(upper, lower)), dot(upper, lower))[..., None]
    limbs = _steady(bends, 2 * _STILL)
    if limbs.any():
        spans = length(np.stack([end - twin, middle - twin], 2))
        limbs &= _steady(spans, _DRIFT) | _steady(end - root)
    if limbs.all():
        return []
    tips = _steady((lower[:, :, None] @ axes[:, _ENDS])[:, :, 0]) & motion.oriented[_ENDS] & ~limbs
    neck = axes[:, [Part.CHEST]].swapaxes(2, 3) @ axes[:, [Part.HEAD]]
    head = motion.oriented[Part.HEAD] and _steady(neck.reshape(-1, 1, 9))[0]
    found = [*limbs, *tips, head, head and limbs[0] and limbs[1]]
    return [
        name for name, held in zip((*_LIMBS, *_TIPS, "head", "trunk"), found, strict=True) if held
    ]
