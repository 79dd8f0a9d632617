"""What a few frames say about a body under one layout: its build, its posture and its sides."""

from functools import cached_property

import numpy as np

from corpus.motion.capture import Floats
from corpus.motion.mapping.anatomy import anatomy
from corpus.motion.mapping.layout import ARM, LEG, Layout, both
from corpus.motion.rotations import Array, cross, dot, length, typical, unit

_JOINTS = both(*ARM, "hand") + both(*LEG, "toe")
_ARMS, _LEGS = slice(0, 2), slice(2, 4)
# Shares of stature, from joint centre to joint centre.
ARM_SHARE, LEG_SHARE = 0.31, 0.49


class Figure:
    """`sample` is some frames of `Capture.pose`. Lengths are in the file's own units."""

    def __init__(self, layout: Layout, sample: Floats) -> None:
        self.layout, self.sample = layout, sample
        nodes = layout.nodes if layout.skeleton.rest is None else anatomy(layout).nodes
        hip = nodes.get("pelvis", -1)
        index = np.array([nodes.get(name, hip if name.endswith("hip") else -1) for name in _JOINTS])
        found = sample[index, 0].transpose(2, 0, 1).astype(np.float64, order="C")
        found[:, index < 0] = np.nan
        self.limbs: Array = found.reshape(-1, 4, 4, 3)  # frames, arms then legs, joints, 3
        self.bones: Array = self.limbs[:, :, 1:] - self.limbs[:, :, :-1]
        roots = self.limbs[:, :, 0]
        self.trunk: Array = (roots[:, 0] + roots[:, 1] - roots[:, 2] - roots[:, 3]) / 2
        self.widths: Array = roots[:, ::2] - roots[:, 1::2]  # to the left: shoulders, hips
        self.lengths: Array = typical(length(self.bones[:, :, :2]))  # (4, 2)
        reach = self.lengths.sum(1)
        known = reach == reach
        shares = np.array([ARM_SHARE, ARM_SHARE, LEG_SHARE, LEG_SHARE])
        self.stature = float(reach[known].sum() / shares[known].sum())

    @cached_property
    def human(self) -> bool:
        """Whether the proportions are a person's, with room for children and stylised rigs."""
        if not self.stature > 0:
            return False
        shares = self.lengths / self.stature
        trunk, shoulders = typical(length(np.stack([self.trunk, self.widths[:, 0]], 1))).tolist()
        return bool(
            0.15 < trunk / self.stature < 0.55
            and 0.05 < shoulders / self.stature < 0.42
            and not ((shares < [[0.07], [0.07], [0.14], [0.14]]) | (shares > 0.36)).any()
            and not (abs(np.log(shares[::2] / shares[1::2])) > 0.35).any()
        )

    @cached_property
    def handedness(self) -> float:
        """Above zero where knees, feet and elbows bend as they should for the sides as named."""
        bones = unit(self.bones)
        hinges = cross(bones[:, :, :2], bones[:, :, 1:])
        # One badly placed sensor can turn the hips or the shoulders, so both have a say.
        bends = dot(hinges, unit(unit(self.widths).sum(1))[:, None, None])
        weights = np.array([[-0.3, 0], [-0.3, 0], [1, -1], [1, -1]])
        seen = bends == bends
        return float((np.where(seen, bends, 0).sum(0) / np.maximum(seen.sum(0), 1) * weights).sum())

    @cached_property
    def quadruped(self) -> bool:
        """Whether a body not built like a person's keeps four limbs down, square to its trunk."""
        arms, legs = self.lengths.reshape(2, 4).sum(1) / 2
        # A person's arms and trunk are each under 0.7 of a leg.
        if not max(arms, np.fmax.reduce(length(self.trunk))) > 0.76 * legs:
            return False
        reaches = self.limbs[:, :, 2] - self.limbs[:, :, 0]
        fore, hind = reaches[:, _ARMS].sum(1), reaches[:, _LEGS].sum(1)
        down = unit(hind)
        level = abs(dot(2 * self.trunk + fore - hind, down)) < 0.35 * length(hind)
        stands = level & (abs(dot(unit(self.trunk), down)) < 0.55) & (dot(unit(fore), down) > 0.6)
        return bool(stands.mean() > 0.75)
