"""An actor's build, as the 23 joints of an Xsens suit, and its movement as BVH text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corpus.motion.rotations import Array
from corpus.motion.synthetic.mark import ROOT_NAME

# The first axis of whatever a body has two of: left, then right. Left is +X.
SIDES = np.array([1.0, -1.0])
SIDE_NAMES = ("Left", "Right")
SPINE = ("Chest", "Chest2", "Chest3", "Chest4")


@dataclass(frozen=True)
class Build:
    """Lengths in metres."""

    thigh: float
    shank: float
    ankle: float  # its height above the floor
    foot: float  # from the ankle forward to the ball
    hip: float  # from the midline
    back: float  # from the hips up to the base of the neck
    shoulder: float  # from the midline
    upper_arm: float
    forearm: float
    head: float

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Self:
        height = float(np.clip(rng.normal(1.72, 0.09), 1.5, 1.95))
        legs, arms, hips, shoulders = 1 + np.clip(
            rng.normal(0, [0.02, 0.02, 0.05, 0.04]), -0.08, 0.08
        )
        return cls(
            thigh=0.243 * height * legs,
            shank=0.237 * height * legs,
            ankle=0.044 * height,
            foot=0.078 * height,
            hip=0.05 * height * hips,
            back=(0.798 - 0.48 * legs) * height,
            shoulder=0.104 * height * shoulders,
            upper_arm=0.172 * height * arms,
            forearm=0.144 * height * arms,
            head=0.105 * height,
        )

    @property
    def leg(self) -> float:
        return self.thigh + self.shank

    @property
    def ball(self) -> Array:
        """From the ankle to the ball of a flat foot."""
        return np.array([0, -0.75 * self.ankle, self.foot])

    @property
    def toes(self) -> Array:
        """From the ball to the tip."""
        return np.array([0, -0.15 * self.ankle, 0.45 * self.foot])

    @property
    def heel(self) -> Array:
        """From the ankle to where the heel meets the floor."""
        return np.array([0, -self.ankle, -0.4 * self.foot])


@dataclass(frozen=True)
class Bone:
    name: str
    offset: Array  # from its parent, in the rest pose: upright, facing +Z, arms hanging
    children: tuple["Bone", ...] = ()
    tip: Array | None = None


def _chain(links: list[tuple[str, Array]], tip: Array | None, *branches: Bone) -> Bone:
    bone = Bone(*links[-1], branches, tip)
    for name, offset in reversed(links[:-1]):
        bone = Bone(name, offset, (bone,))
    return bone


def skeleton(build: Build) -> Bone:
    left, up = np.eye(3)[:2]
    arms, legs = [], []
    for name, side in zip(SIDE_NAMES[::-1], SIDES[::-1], strict=True):
        arm = [
            (f"{name}Collar", 0.18 * build.shoulder * side * left + 0.17 * build.back * up),
            (f"{name}Shoulder", 0.82 * build.shoulder * side * left),
            (f"{name}Elbow", -build.upper_arm * up),
            (f"{name}Wrist", -build.forearm * up),
        ]
        leg = [
            (f"{name}Hip", build.hip * side * left),
            (f"{name}Knee", -build.thigh * up),
            (f"{name}Ankle", -build.shank * up),
            (f"{name}Toe", build.ball),
        ]
        arms.append(_chain(arm, -0.72 * build.forearm * up))
        legs.append(_chain(leg, build.toes))
    neck = [("Neck", 0.272 * build.back * up), ("Head", 0.5 * build.head * up)]
    spine = [(name, 0.182 * build.back * up) for name in SPINE]
    trunk = _chain(spine, None, _chain(neck, build.head * up), *arms)
    return Bone(ROOT_NAME, np.zeros(3), (trunk, *legs))


def bvh_text(root: Bone, pelvis: Array, turned: dict[str, Array], rate: float) -> str:
    """The file, in centimetres, from the pelvis's path and each bone's rotations in the world."""
    lines = ["HIERARCHY"]
    local: list[Array] = []

    def offset(metres: Array) -> str:
        return "OFFSET {:.4f} {:.4f} {:.4f}".format(*(100 * metres + 0.0))

    def describe(bone: Bone, parent: Bone | None, pad: str) -> None:
        own = turned[bone.name]
        local.append(turned[parent.name].swapaxes(1, 2) @ own if parent else own)
        # With Z in the middle, no knee or elbow bends through gimbal lock.
        channels = "3" if parent else "6 Xposition Yposition Zposition"
        lines.extend([f"{pad}{'JOINT' if parent else 'ROOT'} {bone.name}", pad + "{"])
        lines.append(f"{pad} {offset(bone.offset)}")
        lines.append(f"{pad} CHANNELS {channels} Yrotation Zrotation Xrotation")
        for child in bone.children:
            describe(child, bone, pad + " ")
        if bone.tip is not None:
            lines.extend(f"{pad} {line}" for line in ("End Site", "{", f" {offset(bone.tip)}", "}"))
        lines.append(pad + "}")

    describe(root, None, "")
    m = np.stack(local, axis=1)
    y = np.arctan2(-m[..., 2, 0], m[..., 0, 0])
    z = np.arcsin(np.clip(m[..., 1, 0], -1, 1))
    x = np.arctan2(-m[..., 1, 2], m[..., 1, 1])
    y[:, 0] = np.unwrap(y[:, 0])
    angles = np.degrees(np.stack([y, z, x], axis=-1)).reshape(len(pelvis), -1)
    values = np.hstack([100 * pelvis, angles]).round(3) + 0.0
    row = " ".join(["%.3f"] * values.shape[1]) + "\n"
    lines += ["MOTION", f"Frames: {len(values)}", f"Frame Time: {1 / rate:.9f}", ""]
    return "\n".join(lines) + row * len(values) % tuple(values.ravel().tolist())
