"""The puppet's takes as the files that capture systems write."""

import struct
import warnings

import numpy as np
from scipy.spatial.transform import Rotation

from tests.corpus.motion.puppet import BONES, RATE

Z_UP = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])  # takes the canonical axes to X forward, Z up


def euler(rotations, order):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # At gimbal lock any of the equal answers will do.
        return Rotation.from_matrix(rotations).as_euler(order, degrees=True)


def _own_axes(name, rest):
    """A joint's axes in a body that stands with its arms hanging."""
    if rest == "t" and ("Arm" in name or "Hand" in name):
        return Rotation.from_euler("z", -90 if "Left" in name else 90, degrees=True).as_matrix()
    if rest != "bones" or name.endswith("."):
        return np.eye(3)
    along = np.array(next(offset for parent, offset in BONES.values() if parent == name), float)
    along /= np.linalg.norm(along)
    side = np.array([-1.0 if "Right" in name else 1.0, 0, 0])
    return np.stack([along, side, np.cross(along, side)], 1)


def bvh(
    take,
    rest="hanging",
    orders=("ZXY",),
    scale=100,
    world=None,
    six=False,
    rename=str,
    without=(),
    style="%.6f",
    above=(),
    beside=(),
):
    """`rest` is "hanging", "t", or "bones" for a rig with every X axis along its bone.

    A joint in `above` hangs from a helper half-way down its bone. One in `beside` has a childless
    helper next to it.
    """
    world = np.eye(3) if world is None else np.array(world, float)
    axes = {name: take.turns[name] @ _own_axes(name, rest) for name in BONES}
    columns = []

    def node(name):
        parent, offset = BONES[name]
        offset = scale * world @ _own_axes(parent or "", rest if parent else "").T @ offset
        whole, offset = offset, offset / (1 + (name in above))
        lines = ["OFFSET {:.6f} {:.6f} {:.6f}".format(*offset)]
        if name.endswith("."):
            return ["End Site", "{", *lines, "}"]
        order = orders[len(columns) % len(orders)]
        local = axes[parent].swapaxes(1, 2) @ axes[name] if parent else axes[name]
        values, channels = euler(world @ local @ world.T, order), [f"{a}rotation" for a in order]
        if six or not parent:
            at = np.tile(offset, (take.frames, 1)) if parent else scale * take.at[name] @ world.T
            values, channels = np.hstack([at, values]), [f"{a}position" for a in "XYZ"] + channels
        columns.append(values)
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        for child, (owner, _) in BONES.items():
            if owner == name and child not in without:
                lines += node(child)
        lines = [f"{'JOINT' if parent else 'ROOT'} {rename(name)}", "{", *lines, "}"]
        if name in above:
            lines = helper(above[name], offset, lines)
        return helper(beside[name], whole / 2, []) + lines if name in beside else lines

    def helper(name, offset, inside):
        return [f"JOINT {name}", "{", "OFFSET {:.6f} {:.6f} {:.6f}".format(*offset), *inside, "}"]

    lines = ["HIERARCHY", *node("Hips"), "MOTION", f"Frames: {take.frames}"]
    lines.append(f"Frame Time: {1 / take.rate:.6f}")
    lines += [" ".join(style % value for value in row) for row in np.hstack(columns)]
    return "\n".join([*lines, ""]).encode()


def edit_rows(data, change):
    """A BVH file after `change` has altered its list of rows, each a list of words."""
    lines = data.decode().splitlines()
    start = lines.index("MOTION") + 3
    rows = [line.split() for line in lines[start:]]
    change(rows)
    return "\n".join([*lines[:start], *map(" ".join, rows), ""]).encode()


def _millimetres(points):
    return 1000 * np.stack(list(points.values()), 1) @ Z_UP.T


def _cells(row, missing=""):
    return [missing if np.isnan(value) else f"{value:.4f}" for value in np.ravel(row)]


def csv(points, clock="time", tick=1 / RATE, column="{name}_{axis}"):
    header = [clock, *(column.format(name=name, axis=axis) for name in points for axis in "xyz")]
    frames = np.stack(list(points.values()), 1)
    rows = [[f"{f * tick:.6f}", *_cells(row)] for f, row in enumerate(frames)]
    return "".join(",".join(row) + "\n" for row in [header, *rows]).encode()


def trc(points):
    frames = _millimetres(points)
    rows = [
        ["PathFileType", "4", "(X/Y/Z)", "Anna.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [str(RATE), str(RATE), str(len(frames)), str(len(points)), "mm"],
        ["Frame#", "Time", *(cell for name in points for cell in (name, "", ""))],
        ["", "", *(f"{axis}{n + 1}" for n in range(len(points)) for axis in "XYZ")],
        [],
        *([str(f + 1), f"{f / RATE:.3f}", *_cells(row)] for f, row in enumerate(frames)),
    ]
    return "".join("\t".join(row) + "\r\n" for row in rows).encode()


def csm(points, hidden="DROPOUT"):
    rows = [
        " ".join([str(f + 1), *(hidden if np.isnan(p[0]) else " ".join(_cells(p)) for p in row)])
        for f, row in enumerate(_millimetres(points))
    ]
    header = f"$Actor Anna\n$Rate {RATE}\n\n$Order\n{' '.join(points)}\n\n$Points\n"
    return (header + "\n".join(rows)).encode()


def c3d(points, machine="intel", integers=False, analog=2):
    order, frames = ">" if machine == "mips" else "<", _millimetres(points)

    def floats(values):
        if machine != "dec":
            return np.asarray(values, f"{order}f4").tobytes()
        halves = (4 * np.asarray(values, "<f4")).reshape(-1).view("<u2").reshape(-1, 2)
        return halves[:, ::-1].tobytes()

    def record(group, name, body):
        step = struct.pack(f"{order}h", len(body) + 2)
        return struct.pack("bb", len(name), group) + name + step + body

    labels = b"".join(name.encode().ljust(16) for name in points)
    section = bytes([1, 80, 3, {"intel": 84, "dec": 85, "mips": 86}[machine]])
    section += record(2, b"LABELS", bytes([255, 2, 16, len(points)]) + labels + b"\0")
    section += record(-2, b"POINT", b"\0") + record(2, b"UNITS", b"\xff\x01\x02mm\0")
    header = b"\x02\x50" + struct.pack(f"{order}5H", len(points), analog, 1, len(frames), 0)
    header += floats([0.1 if integers else -0.1]) + struct.pack(f"{order}2H", 5, 1) + floats([RATE])
    residuals = np.where(np.isnan(frames[..., :1]), -1, 1)
    words = np.concatenate([np.nan_to_num(frames, nan=7) * (10 if integers else 1), residuals], 2)
    words = np.hstack([words.reshape(len(frames), -1), np.ones((len(frames), analog))])
    body = words.round().astype(f"{order}i2").tobytes() if integers else floats(words)
    return header.ljust(512, b"\0") + section.ljust(3 * 512, b"\0") + body


def ptd(take, sides=("Left", "Right")):
    names = ["Head", "Neck", *(side + j for side in sides for j in ("Arm", "ForeArm", "Hand"))]
    names += ["Hips", *(side + j for side in sides for j in ("UpLeg", "Leg", "Foot"))]
    frames = _millimetres({name: take.at[name] for name in names}) / 25.4
    return "\r\n".join([str(take.frames), *(" ".join(_cells(row)) for row in frames)]).encode()


def mvnx(take):
    def words(values):
        return " ".join(f"{value:.6f}" for value in np.ravel(values))

    names = list(take.joints())
    tips = {"Head.": "pTopOfHead", "LeftFoot.": "pLeftToe", "RightFoot.": "pRightToe"}
    text = '<mvnx xmlns="http://www.xsens.com/mvn/mvnx">\n'
    text += f'<subject label="Anna" frameRate="{take.rate}"><segments>\n'
    for name in names:
        own = {tips.get(c, c): offset for c, (parent, offset) in BONES.items() if parent == name}
        text += f'<segment label="{name}"><points>'
        for label, offset in (own | {name: (0, 0, 0)}).items():
            text += f'<point label="{label}"><pos_b>{words(Z_UP @ offset)}</pos_b></point>'
        text += "</points></segment>\n"
    text += "</segments><joints>\n"
    for name in names[1:]:
        text += f"<joint><connector1>{BONES[name][0]}/{name}</connector1>"
        text += f"<connector2>{name}/{name}</connector2></joint>\n"
    text += '</joints><frames><frame type="tpose"/>\n'
    for f in range(take.frames):
        turns = Rotation.from_matrix([Z_UP @ take.turns[name][f] @ Z_UP.T for name in names])
        text += f'<frame type="normal"><orientation>{words(turns.as_quat(scalar_first=True))}'
        text += f"</orientation><position>{words([Z_UP @ take.at[name][f] for name in names])}"
        text += "</position></frame>\n"
    return (text + "</frames></subject></mvnx>").encode()


def acclaim(take, radians=False):
    """The ASF and the AMC. Every bone's axes are tilted, and links lead to the hips and arms."""
    inches, tilt = 0.45 / 0.0254, Rotation.from_euler("xyz", [10, -30, 20], degrees=True)
    bones, hierarchy, moving = "", "", []

    def add(name, parent, offset, moves):
        nonlocal bones, hierarchy
        size = np.linalg.norm(offset)
        direction = " ".join(map(str, np.divide(offset, size)))
        bones += f"begin\nname {name}\ndirection {direction}\nlength {size * inches}\n"
        bones += "axis 10 -30 20 XYZ\n" + "dof rx ry rz\n" * moves + "end\n"
        hierarchy += f"{parent} {name}\n"

    def visit(name, parent):
        children = [child for child, (above, _) in BONES.items() if above == name]
        if not children:
            return
        first = np.array(BONES[children[0]][1]) * (name != "Hips")
        own = "root" if name == "Hips" else name
        if name != "Hips":
            add(name, parent, first, True)
            moving.append(name)
        for index, child in enumerate(children):
            link = own
            if (first != BONES[child][1]).any():
                add(link := f"link{len(hierarchy)}x{index}", own, BONES[child][1] - first, False)
            visit(child, link)

    visit("Hips", None)
    asf = ":units\nlength 0.45\nangle deg\n:root\norder TX TY TZ RX RY RZ\naxis XYZ\n"
    asf += f":bonedata\n{bones}:hierarchy\nbegin\n{hierarchy}end\n"
    factor, c = np.pi / 180 if radians else 1, tilt.as_matrix()
    angles = {
        name: euler(c.T @ take.turns[BONES[name][0]].swapaxes(1, 2) @ take.turns[name] @ c, "xyz")
        for name in moving
    }
    root = np.hstack([take.at["Hips"] * inches, factor * euler(take.turns["Hips"], "xyz")])
    lines = ["#!OML:ASF H:\\Anna\\Anna.ASF", ":RADIANS" if radians else ":DEGREES"]
    for f in range(take.frames):
        lines += [str(f + 1), " ".join(["root", *map(str, root[f])])]
        lines += [" ".join([name, *map(str, factor * angles[name][f])]) for name in moving]
    return asf.encode(), "\n".join(lines).encode()
