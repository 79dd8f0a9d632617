"""Acclaim: an ASF file gives the bones, and an AMC file their angles in each frame."""

import math
from array import array
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from corpus.motion.capture import METRES, Capture, Skeleton, assumed_rate, tree
from corpus.motion.formats.kinematics import FIXED, SHIFT, TURN, Linkage, Step, shifts
from corpus.motion.formats.scanning import cut_short, lines, number
from corpus.motion.limits import MAX_FRAMES, MAX_HEADER_BYTES, MAX_JOINTS, check_count
from corpus.motion.model import MotionError, Note

_USUAL_RATE = 120
_KINDS = {
    f"{k}{a}": kind + i for k, kind in (("t", SHIFT), ("r", TURN)) for i, a in enumerate("xyz")
}

_Fields = dict[str, list[str]]


@dataclass(frozen=True)
class _Bones:
    skeleton: Skeleton
    linkage: Linkage
    columns: dict[str, range]  # of each bone that moves
    turning: list[int]  # the columns that hold angles
    radians: bool
    unit: float


def read(data: bytes, companion: bytes | None) -> Capture:
    if companion is None:
        raise MotionError("an AMC file needs its ASF skeleton beside it, and none was found")
    try:
        check_count(len(companion), MAX_HEADER_BYTES, "bytes")
        bones = _bones(companion)
    except MotionError as error:
        raise MotionError(f"in the ASF skeleton, {error}") from None

    width = max(span.stop for span in bones.columns.values())
    values, blank = array("f"), array("f", [math.nan] * width)
    radians, rate, frames, start = bones.radians, None, 0, 0
    notes: list[Note] = []
    rest = enumerate(lines(data), 1)
    for line, text in rest:
        name, *words = text.lower().split() or ["#"]
        try:
            if name in (":radians", ":degrees"):
                radians = name == ":radians"
            elif name == ":samples-per-second" and words:
                rate = number(words[0], "the frame rate")
            elif name.isdecimal() and not words:
                frames, start = frames + 1, len(values)
                check_count(frames, MAX_FRAMES, "frames")
                if start > len(data) + 10**6:
                    raise MotionError("the frames give almost none of the ASF's bones")
                values.extend(blank)
            elif name[0] not in "#:":
                span = bones.columns.get(name)
                if not frames or span is None or len(words) != len(span):
                    raise MotionError("a bone or its count of values does not fit the ASF skeleton")
                values[start + span.start : start + span.stop] = _angles(words)
        except MotionError as error:
            if frames < 3 or any(later.strip() for _, later in rest):
                raise MotionError(f"line {line}: {error}") from None
            notes.append(cut_short(line))

    table = np.frombuffer(values, np.float32).reshape(frames, width)
    table[:, np.isnan(table).all(0)] = 0
    if radians:
        table[:, bones.turning] *= 180 / math.pi
    if rate is None:
        rate = _USUAL_RATE
        notes.append(assumed_rate(rate, "the CMU database"))
    pose = partial(bones.linkage.pose, table)
    return Capture(bones.skeleton, frames, rate, pose, bones.unit, notes=tuple(notes))


def _angles(words: list[str]) -> "array[float]":
    try:
        return array("f", map(float, words))
    except ValueError:
        raise MotionError("a value is not a number") from None


@lru_cache(maxsize=16)
def _bones(data: bytes) -> _Bones:
    sections, bones, children = _sections(data)
    units, root = sections.get(":units", {}), sections.get(":root", {})
    if not bones or "root" not in children:
        raise MotionError(":bonedata or :hierarchy is missing")
    radians = units.get("angle", [])[:1] == ["rad"]
    axis = [*root.get("orientation", ["0"] * 3), *root.get("axis", [])]
    bones["root"] = {"dof": root.get("order", list(_KINDS)), "axis": axis}

    names: list[str] = []
    parents: list[int] = []
    offsets: list[list[float]] = []
    steps: list[list[Step]] = []
    columns: dict[str, range] = {}
    turning: list[int] = []
    width = 0
    # A node stands at the start of its bone, as a BVH joint does.
    waiting = [("root", -1, [0.0, 0.0, 0.0])]
    for name, parent, offset in waiting:
        bone = bones.pop(name, None)
        if bone is None and not name.endswith(" end"):
            raise MotionError(":hierarchy names a bone twice, or one that :bonedata lacks")
        moves: list[Step] = []
        if bone is not None:
            freedoms = bone.get("dof", [])
            own = [Step(_KINDS[f], width + i) for i, f in enumerate(freedoms) if f in _KINDS]
            columns[name] = range(width, width + len(freedoms))
            width += len(freedoms)
            turns = [step for step in own if step.kind >= TURN]
            turning += [step.column for step in turns]
            tilt = _tilt(bone.get("axis", ["0"] * 3), radians)
            back = [Step(step.kind, FIXED, -step.amount) for step in tilt]
            moves = [s for s in own if s.kind < TURN] + tilt[::-1] + turns[::-1] + back
            size = _numbers(bone, "length", 1)[0] if parent >= 0 else 0.0
            end = [size * c for c in _numbers(bone, "direction", 3)] if parent >= 0 else offset
            waiting += [(child, len(names), end) for child in children.get(name, [f"{name} end"])]
        # Where a hand follows it, the bone called "wrist" is the half of the forearm that twists.
        twist = any("hand" in child for child in children.get(name, []))
        names.append(name.replace("wrist", "twist") if twist else name)
        parents.append(parent)
        offsets.append(offset)
        steps.append(shifts(offset) + moves)
    if not width:
        raise MotionError("no bone can move")
    skeleton = tree(names, parents, np.array(offsets, np.float32))
    scale = _numbers(units, "length", 1)[0] if "length" in units else 1.0
    unit = METRES["in"] / (scale or 1.0)
    return _Bones(skeleton, Linkage(parents, steps), columns, turning, radians, unit)


def _sections(data: bytes) -> tuple[dict[str, _Fields], dict[str, _Fields], _Fields]:
    """Each section's fields, each bone's fields and each bone's children."""
    sections: dict[str, _Fields] = {}
    blocks: list[_Fields] = []
    section = ""
    for text in lines(data):
        key, *words = text.partition("#")[0].lower().replace(",", " ").split() or ["end"]
        if key[0] == ":":
            section = key
        elif section == ":bonedata" and key == "begin":
            blocks.append({})
            check_count(len(blocks), MAX_JOINTS, "joints")
        elif section == ":bonedata" and blocks:
            blocks[-1][key] = words
        elif key not in ("begin", "end") and words:
            sections.setdefault(section, {}).setdefault(key, []).extend(words)
    bones = {block["name"][0]: block for block in blocks if block.get("name")}
    return sections, bones, sections.get(":hierarchy", {})


def _numbers(fields: _Fields, key: str, count: int) -> list[float]:
    if len(fields.get(key, [])) < count:
        raise MotionError(f"a bone's {key} is missing")
    return [number(word, f"a bone's {key}") for word in fields[key][:count]]


def _tilt(words: list[str], radians: bool) -> list[Step]:
    """The fixed turns from the world's axes to a bone's, in the order of applying them."""
    angles = _numbers({"axis": words}, "axis", 3)
    order = words[3] if len(words) > 3 else "xyz"
    if sorted(order) != ["x", "y", "z"]:
        raise MotionError("an axis order is not made of X, Y and Z")
    factor = 180 / math.pi if radians else 1.0
    axes = ["xyz".index(letter) for letter in order]
    return [Step(TURN + axis, FIXED, factor * angles[axis]) for axis in axes if angles[axis]]
