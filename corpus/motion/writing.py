"""Writing a `Motion` as BVH or as a table of positions."""

import io
from collections.abc import Callable

import numpy as np

from corpus.motion.held import HELD
from corpus.motion.model import JOINT_NAMES, PARENTS, Joint, Motion, Part
from corpus.motion.rotations import (
    LEFT,
    UP,
    Array,
    basis,
    cross,
    dot,
    from_quaternions,
    length,
    to_euler,
    typical,
    unit,
)

_CHUNK = 4096
_CENTIMETRES = 100

_CHANNELS = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
_ROTATIONS = "CHANNELS 3 Zrotation Xrotation Yrotation"
# Each joint's name in a BVH file; the nameless ones are end sites.
_NAMES = (
    "Hips",
    "Spine",
    "Chest",
    "Neck",
    "Head",
    "",
    *tuple(
        f"{side}{name}" if name else ""
        for limb in (("Shoulder", "Elbow", "Wrist", ""), ("Hip", "Knee", "Ankle", "ToeTip"))
        for side in ("Left", "Right")
        for name in limb
    ),
)
_TURNED = {
    Joint.PELVIS: Part.PELVIS,
    Joint.CHEST: Part.CHEST,
    Joint.HEAD: Part.HEAD,
    Joint.LEFT_WRIST: Part.LEFT_HAND,
    Joint.RIGHT_WRIST: Part.RIGHT_HAND,
    Joint.LEFT_ANKLE: Part.LEFT_FOOT,
    Joint.RIGHT_ANKLE: Part.RIGHT_FOOT,
}
_TOES = (Joint.LEFT_TOE, Joint.RIGHT_TOE)
_FORKS = (Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.LEFT_HIP, Joint.RIGHT_HIP)
_MOVING = [joint for joint in Joint if _NAMES[joint]]
# These bones point where their parent's orientation does not say. Where only rotations may move a
# joint, each hangs from a further joint of this name, which lies on the parent and turns it.
_PIVOTS = {
    Joint.SPINE: "LowerBack",
    Joint.NECK: "UpperBack",
    Joint.LEFT_SHOULDER: "LeftCollar",
    Joint.LEFT_HAND: "LeftFingerBase",
    Joint.RIGHT_SHOULDER: "RightCollar",
    Joint.RIGHT_HAND: "RightFingerBase",
    Joint.LEFT_HIP: "LHipJoint",
    Joint.RIGHT_HIP: "RHipJoint",
}


def write_csv(motion: Motion) -> str:
    """`time` in seconds, then each joint's X, Y and Z in metres.

    A cell is empty where the source gives no value: for a joint that it lacks, and in a long gap.
    A limb that the source carries along in a fixed pose is written as the source gives it.
    """
    given = motion.measured.copy()
    for note in motion.notes:
        if note.kind in HELD:
            given[:, HELD[note.kind][0]] = True
    header = ",".join(["time", *(f"{name}_{axis}" for name in JOINT_NAMES for axis in "xyz")])
    out = [header + "\n"]
    for start in range(0, motion.frames, _CHUNK):
        frames = slice(start, start + _CHUNK)
        cells = np.where(given[frames, :, None], motion.positions[frames], np.nan)
        times = (start + np.arange(len(cells))) / motion.rate
        table = np.column_stack([times, cells.reshape(len(cells), -1)])
        out.append(_rows(table, "%.6f", ",").replace("nan", ""))
    return "".join(out)


def write_bvh(motion: Motion) -> str:
    """Centimetres, Y up, resting upright with the arms hanging.

    Every joint has position channels beside its rotations, because the canonical shoulders and back
    are not rigid. BVH cannot say that something is missing, so stand-ins are written like the rest.
    """
    return _bvh(motion, _hierarchy(Joint.PELVIS, _rest(motion) * _CENTIMETRES, False), _channels)


def write_rigid_bvh(motion: Motion, rest: Array | None = None) -> str:
    """As `write_bvh`, but only the root has position channels, as most readers need.

    `rest` is where the joints are in the rest pose, in metres. The file is exact for a motion whose
    bones have those lengths, such as a retargeted one. By default, each bone has its usual length
    in this motion.
    """
    offsets = _rest(motion) if rest is None else rest - rest[np.maximum(PARENTS, 0)]
    hierarchy = _hierarchy(Joint.PELVIS, offsets * _CENTIMETRES, True)
    return _bvh(motion, hierarchy, lambda part: _rigid_channels(part, offsets))


def _bvh(motion: Motion, hierarchy: list[str], channels: Callable[[Motion], Array]) -> str:
    out = io.StringIO()
    out.write("\n".join(["HIERARCHY", *hierarchy, ""]))
    out.write(f"MOTION\nFrames: {motion.frames}\nFrame Time: {1 / motion.rate:.9f}\n")
    for start in range(0, motion.frames, _CHUNK):
        out.write(_rows(channels(motion.cut(start, start + _CHUNK)), "%.4f", " "))
    return out.getvalue()


def _rows(table: Array, style: str, delimiter: str) -> str:
    row = delimiter.join([style] * table.shape[1]) + "\n"
    return row * len(table) % tuple(table.ravel().tolist())


def _frames(motion: Motion) -> Array:
    """Each joint's rotation in the world (frames, joints, 3, 3), whose Y axis is along its bone."""
    at = motion.positions.astype(np.float64)
    axes = np.empty((motion.frames, len(Joint), 3, 3))
    for joint in Joint:
        above = axes[:, PARENTS[joint]]
        if joint in _TURNED:
            axes[:, joint] = motion.orientations[:, _TURNED[joint]]
        elif joint in _TOES or joint not in _MOVING:
            axes[:, joint] = above
        else:
            bone = at[:, joint + 1] - at[:, joint]
            axes[:, joint] = basis(
                UP, bone if joint < Joint.HEAD else -bone, LEFT, above[..., LEFT]
            )
    return axes


def _local(motion: Motion) -> tuple[Array, Array]:
    """Each joint's position and rotation as its parent sees them."""
    axes, parents = _frames(motion), list(PARENTS[1:])
    at = motion.positions.astype(np.float64)
    inverse = axes[:, parents].swapaxes(2, 3)
    at[:, 1:] = np.einsum("fjac,fjc->fja", inverse, at[:, 1:] - at[:, parents])
    axes[:, 1:] = inverse @ axes[:, 1:]
    return at, axes


def _rest(motion: Motion) -> Array:
    frames = slice(None, None, motion.frames // _CHUNK + 1)
    few = Motion(
        motion.positions[frames], motion.orientations[frames], 1, motion.measured, motion.oriented
    )
    at, _ = _local(few)
    offsets = np.zeros((len(Joint), 3))
    for joint in list(Joint)[1:]:
        if joint in _FORKS:
            offsets[joint] = typical(at[:, joint])
        elif joint in _TOES:
            offsets[joint, 1:] = typical(at[:, joint, 1:])
        else:
            offsets[joint, 1] = typical(length(at[:, joint])) * (
                1 if joint <= Joint.HEAD_TOP else -1
            )
    # A rest pose is symmetric.
    for left, right in (_FORKS[:2], _FORKS[2:]):
        offsets[left] = (offsets[left] + offsets[right] * (-1, 1, 1)) / 2
        offsets[right] = offsets[left] * (-1, 1, 1)
    return offsets


def _channels(motion: Motion) -> Array:
    at, axes = _local(motion)
    channels = np.concatenate([at * _CENTIMETRES, to_euler(axes)], 2)
    return channels[:, _MOVING].reshape(motion.frames, -1)


def _rigid_channels(motion: Motion, offsets: Array) -> Array:
    at, axes = _local(motion)
    turns = []
    for joint in Joint:
        turn = axes[:, joint]
        if joint in _PIVOTS:
            start = unit(offsets[joint])
            half = unit(start + unit(at[:, joint]))  # the shortest turn from one to the other
            pivot = from_quaternions(np.column_stack([dot(start, half), cross(start, half)]))
            turns.append(pivot)
            turn = pivot.swapaxes(1, 2) @ turn
        if joint in _MOVING:
            turns.append(turn)
    angles = to_euler(np.stack(turns, 1)).reshape(motion.frames, -1)
    return np.column_stack([at[:, Joint.PELVIS] * _CENTIMETRES, angles])


def _hierarchy(joint: Joint, offsets: Array, rigid: bool) -> list[str]:
    if _NAMES[joint]:
        below = (child for child in Joint if PARENTS[child] == joint)
        children = [line for child in below for line in _hierarchy(child, offsets, rigid)]
        channels = _ROTATIONS if rigid and joint else _CHANNELS
        inside = [channels, *(children or _block("End Site", np.zeros(3), []))]
        lines = _block(f"{'JOINT' if joint else 'ROOT'} {_NAMES[joint]}", offsets[joint], inside)
    else:
        lines = _block("End Site", offsets[joint], [])
    if rigid and joint in _PIVOTS:
        return _block(f"JOINT {_PIVOTS[joint]}", np.zeros(3), [_ROTATIONS, *lines])
    return lines


def _block(title: str, offset: Array, inside: list[str]) -> list[str]:
    lines = ["OFFSET {:.4f} {:.4f} {:.4f}".format(*offset), *inside]
    return [title, "{", *(f"\t{line}" for line in lines), "}"]
