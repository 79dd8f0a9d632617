"""Biovision Hierarchy: a tree of joints, then one row of channel values a frame."""

import re
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from corpus.motion.capture import Capture, Floats, Skeleton, tree, whole_rate
from corpus.motion.formats.kinematics import SHIFT, TURN, Linkage, Step, shifts
from corpus.motion.formats.scanning import line_at, narrow, number, rows
from corpus.motion.limits import MAX_HEADER_BYTES, MAX_JOINTS, MAX_NESTING, check_count
from corpus.motion.model import MotionError, Note

_COUNTS = re.compile(
    rb"MOTION\s{1,99}FRAMES[\s:]{1,99}(\S{1,40})\s{1,99}FRAME\s{0,9}TIME[\s:]{1,99}(\S{1,40})", re.I
)
_KEYWORDS = {"ROOT", "JOINT", "END", "OFFSET", "CHANNELS", "{", "}"}
_SCALE = -1
_CHANNELS = {
    f"{letter}{name}": _SCALE if kind == _SCALE else kind + axis
    for name, kind in (("POSITION", SHIFT), ("ROTATION", TURN), ("SCALE", _SCALE))
    for axis, letter in enumerate("XYZ")
}


@dataclass
class _Node:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[Step] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Hierarchy:
    nodes: list[_Node]
    width: int
    # The position channels of joints that have a parent, and the offsets along the same axes.
    sliding: list[int]
    offsets: Floats


def read(data: bytes) -> Capture:
    data = narrow(data)
    counts = _COUNTS.search(
        data, max(data.find(b"MOTION", 0, MAX_HEADER_BYTES), 0), MAX_HEADER_BYTES
    )
    if counts is None:
        raise MotionError("this is not a whole BVH file: it lacks MOTION, Frames and Frame Time")
    hierarchy = _hierarchy(data[: counts.start()])
    try:
        stated, interval = number(counts[1], "Frames"), number(counts[2], "Frame Time")
        if interval <= 0:
            raise MotionError("Frame Time must be above zero")
    except MotionError as error:
        raise MotionError(f"line {line_at(data, counts.end())}: {error}") from None
    values, notes = rows(data, counts.end(), hierarchy.width, stated)

    added, bones = False, None
    if hierarchy.sliding and len(values):
        moved = np.nan_to_num(values[len(values) // 2, hierarchy.sliding])
        added = abs(moved).sum() < 0.5 * abs(moved - hierarchy.offsets).sum()
        if added:
            notes.append(Note("channels", "Position channels were added to the joints' offsets."))
        elif abs(moved - hierarchy.offsets).sum() > 0.5 * abs(moved).sum():
            bones = tuple(moved.tolist())
    skeleton, linkage = _rig(hierarchy, added, bones)
    decimals = len(f"{interval:.9f}".rstrip("0").partition(".")[2])
    rate = whole_rate(1 / interval, max(5e-4, 0.5 / 10**decimals / interval))
    return Capture(skeleton, len(values), rate, partial(linkage.pose, values), notes=tuple(notes))


@lru_cache(maxsize=64)
def _rig(
    hierarchy: _Hierarchy, added: bool, bones: tuple[float, ...] | None
) -> tuple[Skeleton, Linkage]:
    """Position channels stand in for the offset, unless they are `added` to it.

    `bones` are their values in one frame, for files whose offsets are not the bones.
    """
    lengths = dict(zip(hierarchy.sliding, bones or (), strict=False))
    offsets = np.array([node.offset for node in hierarchy.nodes], np.float32)
    steps = []
    for index, node in enumerate(hierarchy.nodes):
        slides = [step for step in node.channels if step.kind < TURN]
        replaced = set() if added and node.parent >= 0 else {step.kind for step in slides}
        fixed = [step for step in shifts(node.offset) if step.kind not in replaced]
        steps.append(fixed + slides + [step for step in node.channels if step.kind >= TURN])
        for step in slides:
            offsets[index, step.kind] = lengths.get(step.column, node.offset[step.kind])
    parents = [node.parent for node in hierarchy.nodes]
    return tree([node.name for node in hierarchy.nodes], parents, offsets), Linkage(parents, steps)


@lru_cache(maxsize=64)
def _hierarchy(header: bytes) -> _Hierarchy:
    nodes: list[_Node] = []
    opened: list[int] = []
    width = line = 0
    try:
        for line, keyword, words in _statements(header):  # noqa: B007
            if keyword in ("ROOT", "JOINT", "END"):
                if keyword != "ROOT" and not opened:
                    raise MotionError("a joint stands outside the root's braces")
                name = f"{nodes[opened[-1]].name} end" if keyword == "END" else " ".join(words)
                nodes.append(_Node(name, opened[-1] if opened else -1))
                check_count(len(nodes), MAX_JOINTS, "joints")
            elif keyword == "{" and nodes and len(nodes) - 1 not in opened:
                opened.append(len(nodes) - 1)
                check_count(len(opened), MAX_NESTING, "levels of nested joints")
            elif not opened or keyword == "{":
                raise MotionError("the braces do not match")
            elif keyword == "}":
                opened.pop()
            elif keyword == "OFFSET":
                if len(words) != 3:
                    raise MotionError("OFFSET needs three numbers")
                nodes[opened[-1]].offset = [number(word, "an OFFSET") for word in words]
            else:
                kinds = _channels(words)
                nodes[opened[-1]].channels = [
                    Step(kind, width + index) for index, kind in enumerate(kinds) if kind != _SCALE
                ]
                width += len(kinds)
        if opened:
            raise MotionError("a brace is never closed")
    except MotionError as error:
        raise MotionError(f"line {line}: {error}") from None
    if not width:
        raise MotionError("the hierarchy has no joint with channels")
    # A body's root may hang from a reference node; its travel says nothing about the bones.
    hanging = sum(node.parent == 0 for node in nodes) == 1
    sliding = [
        (step.column, node.offset[step.kind])
        for node in nodes
        if node.parent > 0 or (node.parent == 0 and not hanging)
        for step in node.channels
        if step.kind < TURN
    ]
    offsets = np.array([offset for _, offset in sliding], np.float32)
    return _Hierarchy(nodes, width, [column for column, _ in sliding], offsets)


def _statements(header: bytes) -> list[tuple[int, str, list[str]]]:
    """Each keyword, with its line and the words up to the next keyword."""
    statements: list[tuple[int, str, list[str]]] = []
    for line, text in enumerate(header.replace(b"\r\r\n", b"\n").splitlines(), 1):
        if text.lstrip().startswith((b"#", b"//")):
            continue
        naming = False
        for word in text.decode(errors="replace").replace("{", " { ").replace("}", " } ").split():
            keyword = word.upper()
            if keyword in _KEYWORDS and (not naming or keyword in "{}"):
                statements.append((line, keyword, []))
                naming = keyword in ("ROOT", "JOINT")
            elif statements:
                statements[-1][2].append(word)
    return statements


def _channels(words: list[str]) -> list[int]:
    names = [word.upper() for word in words[1:]]
    if not words or number(words[0], "the count of CHANNELS") != len(names) or len(names) > 9:
        raise MotionError("CHANNELS does not list as many channels as it counts")
    if not _CHANNELS.keys() >= set(names):
        raise MotionError("a channel is none of X, Y or Z position, rotation or scale")
    return [_CHANNELS[name] for name in names]
