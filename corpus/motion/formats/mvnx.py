"""Xsens MVNX: XML with each segment's position and quaternion in the world, in metres, Z up."""

import io
from array import array
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from corpus.motion.capture import Capture, Floats, Frames, tree
from corpus.motion.formats.scanning import number
from corpus.motion.limits import MAX_FRAMES, MAX_JOINTS, MAX_NESTING, check_count
from corpus.motion.model import MotionError, Note
from corpus.motion.rotations import from_quaternions

_TIPS = ("pTopOfHead", "pLeftTopOfHand", "pRightTopOfHand", "pLeftToe", "pRightToe")
_MAX_ELEMENTS = 100_000  # in the header, or in one frame

_Segments = dict[str, dict[str, list[float]]]  # each one's points, in its own axes


def read(data: bytes) -> Capture:
    segments: _Segments = {}
    links: dict[str, tuple[str, str, str]] = {}  # child -> parent, and the joint's point in each
    positions, quaternions = array("f"), array("f")
    rate, frames, calibrations = None, 0, 0
    for tag, element in _elements(data):
        if tag == "subject":
            if rate is not None:
                raise MotionError("the file holds more than one person: export each on their own")
            rate = number(element.get("frameRate", ""), "frameRate")
        elif tag == "segments" and not segments:  # Gloves list their own under another tag.
            for segment in element.iterfind("{*}segment"):
                segments[segment.get("label", "")] = {
                    point.get("label", ""): _point(point)
                    for point in segment.iterfind(".//{*}point")
                }
            check_count(len(segments), MAX_JOINTS, "joints")
        elif tag == "joint":
            parent, _, above = element.findtext("{*}connector1", "").strip().partition("/")
            child, _, below = element.findtext("{*}connector2", "").strip().partition("/")
            links.setdefault(child, (parent, above, below))
        elif tag == "frame" and element.get("type", "normal") != "normal":
            calibrations += 1
        elif tag == "frame":
            if not segments:
                raise MotionError("the file lists no segments before its first frame")
            frames += 1
            check_count(frames, MAX_FRAMES, "frames")
            positions.extend(_values(element, "position", 3 * len(segments), frames))
            quaternions.extend(_values(element, "orientation", 4 * len(segments), frames))
    if rate is None or not segments or not links:
        raise MotionError("this is not a whole MVNX file: it lacks a subject, segments or joints")

    names = list(segments)
    parents, offsets = [-1] * len(names), np.zeros((len(names), 3), np.float32)
    for node, name in enumerate(names):
        parent, above, below = links.get(name, ("", "", ""))
        if parent in names[:node] and above in segments[parent]:
            parents[node] = names.index(parent)
            offsets[node] = np.subtract(segments[parent][above], segments[name].get(below, 0.0))
    tips = [(i, own[tip]) for i, own in enumerate(segments.values()) for tip in _TIPS if tip in own]
    owners = [owner for owner, _ in tips]
    reaches = np.array([reach for _, reach in tips], np.float32).reshape(-1, 3)
    names += [f"{names[owner]} end" for owner in owners]
    skeleton = tree(names, parents + owners, np.concatenate([offsets, reaches]))
    places = np.frombuffer(positions, np.float32).reshape(frames, len(segments), 3)
    turns = np.frombuffer(quaternions, np.float32).reshape(frames, len(segments), 4)

    def pose(chosen: Frames) -> Floats:
        axes = from_quaternions(turns[chosen]).swapaxes(2, 3)
        nodes = np.concatenate([places[chosen][:, :, None], axes], 2)
        ends = nodes[:, owners]
        ends[:, :, 0] += np.einsum("ta,ftac->ftc", reaches, ends[:, :, 1:])
        return np.array(
            np.concatenate([nodes, ends], 1).transpose(1, 2, 3, 0), np.float32, order="C"
        )

    dropped = Note("reference_pose", f"{calibrations} calibration poses were left out.")
    return Capture(skeleton, frames, rate, pose, 1.0, 2, notes=(dropped,) if calibrations else ())


def _elements(data: bytes) -> Iterator[tuple[str, Element]]:
    """Each element as it closes. A frame is forgotten once it has been seen."""
    opened: list[Element] = []
    kept = 0
    try:
        for event, element in iterparse(io.BytesIO(data), ("start", "end")):
            if event == "start":
                opened.append(element)
                kept += 1
                check_count(len(opened), MAX_NESTING, "levels of nested elements")
                check_count(kept, _MAX_ELEMENTS, "elements in its header or in one frame")
                continue
            opened.pop()
            tag = element.tag.rpartition("}")[2]
            yield tag, element
            if tag == "frame" and opened:
                del opened[-1][:]
                kept = 0
    except ParseError as error:
        raise MotionError(f"line {error.position[0]}: the XML is damaged or cut short") from None
    except DefusedXmlException:
        raise MotionError("the XML declares entities, which MVNX never does") from None
    except MotionError:
        raise
    except (LookupError, ValueError):
        raise MotionError("line 1: the XML declares an encoding that cannot be read") from None


def _point(point: Element) -> list[float]:
    words = (point.findtext("{*}pos_b") or point.findtext("{*}pos_s") or "").split(maxsplit=3)
    if len(words) != 3:
        raise MotionError("a segment's point does not have three coordinates")
    return [number(word, "a segment's point") for word in words]


def _values(frame: Element, tag: str, count: int, index: int) -> "array[float]":
    words = frame.findtext("{*}" + tag, "").split(maxsplit=count)[:count]
    if len(words) < count:
        raise MotionError(f"frame {index} lacks the {tag} of some segments: export it too")
    try:
        return array("f", [float("nan" if "#" in word else word) for word in words])
    except ValueError:
        raise MotionError(f"frame {index}: a {tag} is not a number") from None
