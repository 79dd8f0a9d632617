"""A motion as the cues see it: from the pelvis, turned by the hips' heading (Fourati 7.3.4).

Every track has one value a frame, and is NaN in the frames where something it rests on was not
measured. Speeds alone come smoothed, at `GRID`. A joint is a name of `JOINT_NAMES`.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.features import geometry
from analysis.features.geometry import Floats
from analysis.features.measures import GAP_LIMIT, GRID, mean, smooth
from corpus.motion.model import JOINT_NAMES, PARENTS, Joint, Motion, Part

_INDEX = {name: index for index, name in enumerate(JOINT_NAMES)}
_TIPS = (Joint.HEAD_TOP, Joint.LEFT_HAND, Joint.RIGHT_HAND, Joint.LEFT_TOE, Joint.RIGHT_TOE)


class Box(NamedTuple):
    """How far a body part reaches from the pelvis, in metres; negative where it falls short."""

    forward: Floats
    backward: Floats
    upward: Floats
    downward: Floats

    @property
    def depth(self) -> Floats:
        """Of the box around the part and the pelvis, as is `height`."""
        return np.maximum(self.forward, 0) + np.maximum(self.backward, 0)

    @property
    def height(self) -> Floats:
        return np.maximum(self.upward, 0) + np.maximum(self.downward, 0)


class Spread(NamedTuple):
    """How far limbs lie outside and inside their own shoulder or hip: (sides, frames), in reach."""

    outside: Floats
    inside: Floats


class Turn(NamedTuple):
    """A rotation as three angles in this order, in radians."""

    flexion: Floats  # forward
    lean: Floats  # to the left
    twist: Floats  # to the left


class Body:
    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        joints = np.arange(len(Joint))
        known = np.ascontiguousarray(motion.measured)
        self._absent = np.zeros(len(Joint), np.bool_)
        if not known.all():
            self._absent = known.mean(axis=0) < 1 - GAP_LIMIT
            # A limb ends at its last measured joint.
            for tip in _TIPS:
                if self._absent[tip]:
                    joints[tip] = PARENTS[tip]
            known = np.ascontiguousarray(known[:, joints])
        positions = np.ascontiguousarray(motion.positions, np.float32).reshape(motion.frames, -1)
        self._points = geometry.gather(positions, known, 3 * joints, 1)
        self._lengths: dict[tuple[str, ...], float] = {}

    def distance(self, a: str, b: str) -> Floats:
        return geometry.distance(self._points, _INDEX[a], _INDEX[b])

    def length(self, *chain: str) -> float:
        """Metres along a chain of joints, each link averaged over the clip."""
        if chain not in self._lengths:
            self._lengths[chain] = (
                mean(self.distance(*chain))
                if len(chain) == 2
                else self.length(*chain[:2]) + self.length(*chain[1:])
            )
        return self._lengths[chain]

    def limb(self, *chain: str) -> float:
        """The mean of the left and the right length, for joints named without their side."""
        if chain not in self._lengths:
            left = self.length(*[f"left_{joint}" for joint in chain])
            self._lengths[chain] = (left + self.length(*[f"right_{joint}" for joint in chain])) / 2
        return self._lengths[chain]

    def width(self, joint: str) -> float:
        return self.length(f"left_{joint}", f"right_{joint}")

    @property
    def arm(self) -> float:
        return self.limb("shoulder", "elbow", "wrist", "hand")

    @property
    def leg(self) -> float:
        return self.limb("hip", "knee", "ankle", "toe")

    @property
    def trunk(self) -> float:
        return self.length("pelvis", "neck")

    def farther(self, joint: str) -> Floats:
        """The distance from the pelvis to the farther of a left and a right joint."""
        return np.maximum(
            self.distance("pelvis", f"left_{joint}"), self.distance("pelvis", f"right_{joint}")
        )

    def pair(self, joint: str, axis: int) -> Floats:
        """A left and a right joint's coordinate (0 left, 1 up, 2 forward), as (sides, frames)."""
        left, right = _INDEX[f"left_{joint}"], _INDEX[f"right_{joint}"]
        return self._local[left : right + 1 : right - left, axis]

    def on_chest(self, *joints: str) -> Floats:
        """(joints, 3, frames): left, up and forward of the neck, along the chest's own axes."""
        points = self._points[[_INDEX[joint] for joint in joints]]
        return geometry.seen_from(self._chest_axes, self._points[Joint.NECK], points)

    def at(self, joint: str) -> Floats:
        """(3, frames): left, up and forward of the pelvis."""
        point: Floats = self._local[_INDEX[joint]]
        return point

    def both(self, joint: str, other: str) -> Floats:
        """The distances from a left and a right joint to another, as (sides, frames)."""
        return np.array([self.distance(f"{side}_{joint}", other) for side in ("left", "right")])

    def speed(self, *joints: str) -> Floats:
        """(joints, samples): metres a second, as seen from the pelvis and its heading."""
        speeds: Floats = self._speeds[[_INDEX[joint] for joint in joints]]
        return speeds

    def spin(self, *parts: str) -> Floats:
        """(parts, samples): radians a second against the hips' heading, for names of `Part`."""
        axes = np.array([self._turned(Part[part.upper()]) for part in parts])
        # A turn moves the three axes by the square root of two times its angle.
        return self._rates(axes.reshape(len(parts), 9, -1)) / 2**0.5

    def travel(self, *axes: int) -> Floats:
        """The pelvis's speed along these axes of the room, in metres a second."""
        speed: Floats = self._rates(self._points[Joint.PELVIS, axes][None])[0]
        return speed

    def asymmetry(self, joint: str) -> Floats:
        """The largest gap, along any axis, between a left joint and the right one's reflection."""
        left, right = self._local[_INDEX[f"left_{joint}"]], self._local[_INDEX[f"right_{joint}"]]
        gaps = left - right
        gaps[0] = left[0] + right[0]
        largest: Floats = np.abs(gaps).max(axis=0)
        return largest

    @cached_property
    def arms(self) -> Box:
        return _box(*self._limb_bounds[:, :2])

    @cached_property
    def legs(self) -> Box:
        return _box(*self._limb_bounds[:, 2:])

    @cached_property
    def torso_head(self) -> Box:
        points = self._local[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.HEAD_TOP]]
        return _box(points, points)

    @cached_property
    def whole(self) -> Box:
        return Box(*np.maximum(np.maximum(self.arms, self.legs), self.torso_head))

    @cached_property
    def arm_spread(self) -> Spread:
        return _spread(self._limb_bounds[:, :2, 0], self.pair("shoulder", 0), self.arm)

    @cached_property
    def leg_spread(self) -> Spread:
        return _spread(self._limb_bounds[:, 2:, 0], self.pair("hip", 0), self.leg)

    @cached_property
    def whole_spread(self) -> Spread:
        return Spread(*np.maximum(self.arm_spread, self.leg_spread))

    @cached_property
    def elbows(self) -> Floats:
        """Flexion in radians, 0 when straight, as (sides, frames); so too `knees`."""
        return self._flexion(Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW)

    @cached_property
    def knees(self) -> Floats:
        return self._flexion(Joint.LEFT_KNEE, Joint.RIGHT_KNEE)

    @cached_property
    def chest(self) -> Turn:
        """The chest's rotation from upright, facing the way that the hips do."""
        return _turn(self._heading, self._chest_axes)

    @cached_property
    def head(self) -> Turn:
        """The head's rotation on the chest."""
        return self._head_on(self._chest_axes)

    @cached_property
    def gaze(self) -> Turn:
        """The head's rotation from upright, facing the way that the hips do."""
        return self._head_on(self._heading)

    @cached_property
    def palms(self) -> Floats:
        """How far each palm faces up, from -1 to 1, as (sides, frames)."""
        return np.array([-self._turned(Part.LEFT_HAND)[0, 1], self._turned(Part.RIGHT_HAND)[0, 1]])

    @cached_property
    def wrists(self) -> Floats:
        return self._flexion(Joint.LEFT_WRIST, Joint.RIGHT_WRIST) + self._fingers

    @cached_property
    def upper_arms(self) -> Floats:
        """Radians from hanging along the chest, as (sides, frames)."""
        bones = self.on_chest("left_elbow", "right_elbow")
        bones -= self.on_chest("left_shoulder", "right_shoulder")
        return np.arctan2(np.hypot(bones[:, 0], bones[:, 2]), -bones[:, 1])

    @cached_property
    def inclination(self) -> Floats:
        """Radians forward from the vertical, of the line from pelvis to neck."""
        angle: Floats = np.arctan2(*self._local[Joint.NECK, [2, 1]])
        return angle

    @property
    def _fingers(self) -> Floats:
        """Zero for each hand whose fingertips were measured, and NaN otherwise."""
        return np.where(self._absent[[Joint.LEFT_HAND, Joint.RIGHT_HAND], None], np.nan, 0)

    @cached_property
    def _speeds(self) -> Floats:
        return self._rates(self._local)

    def _rates(self, vectors: Floats) -> Floats:
        """The size of the smoothed derivative of (vectors, numbers, frames)."""
        tracks = np.ascontiguousarray(vectors).reshape(-1, self.motion.frames)
        smoothed = smooth(tracks, float(self.motion.rate)).reshape(*vectors.shape[:2], -1)
        if smoothed.shape[2] < 2:
            return np.full((len(vectors), 1), np.nan)
        rates: Floats = np.linalg.norm(np.gradient(smoothed, axis=2), axis=1) * GRID
        return rates

    def _turned(self, part: Part) -> Floats:
        """A part's axes as the hips' heading sees them."""
        if part == Part.CHEST:
            axes = self._chest_axes
        elif self.motion.oriented[part]:
            axes = self._axes(part, Joint[part.name.replace("HAND", "WRIST")])
        else:
            return np.full((3, 3, self.motion.frames), np.nan)
        return geometry.seen_from(self._heading, np.zeros_like(axes[0]), axes)

    def _head_on(self, parent: Floats) -> Turn:
        if self.motion.oriented[Part.HEAD]:
            return _turn(parent, self._axes(Part.HEAD, Joint.HEAD))
        top = Joint.HEAD if self._absent[Joint.HEAD_TOP] else Joint.HEAD_TOP
        up = self._points[top] - self._points[PARENTS[top]]
        turn = _turn(parent, geometry.axes_along(up, parent[0]))
        return turn._replace(twist=np.full(self.motion.frames, np.nan))

    @cached_property
    def _chest_axes(self) -> Floats:
        if self.motion.oriented[Part.CHEST]:
            return self._axes(Part.CHEST, Joint.NECK)
        points = self._points
        return geometry.axes_along(
            points[Joint.NECK] - points[Joint.PELVIS],
            points[Joint.LEFT_SHOULDER] - points[Joint.RIGHT_SHOULDER],
        )

    @cached_property
    def _heading(self) -> Floats:
        # Some rigs put both hip joints in one place. An unmeasured width fails this test too.
        apart = self.width("hip") > self.trunk / 20
        if not apart and self.motion.oriented[Part.PELVIS]:
            leftward = self._axes(Part.PELVIS, Joint.PELVIS)[0]
        else:
            leftward = self._points[Joint.LEFT_HIP] - self._points[Joint.RIGHT_HIP]
        up = np.zeros_like(leftward)
        up[1] = 1
        return geometry.axes_along(up, leftward)

    @cached_property
    def _local(self) -> Floats:
        return geometry.seen_from(self._heading, self._points[Joint.PELVIS], self._points)

    @cached_property
    def _limb_bounds(self) -> Floats:
        """(highest and lowest, limbs, 3, frames), without the limbs' shoulders and hips."""
        limbs = self._local[Joint.LEFT_SHOULDER :].reshape(4, 4, 3, -1)[:, 1:]
        bounds = np.empty((2, 4, 3, self.motion.frames))
        limbs.max(axis=1, out=bounds[0])
        limbs.min(axis=1, out=bounds[1])
        return bounds

    def _axes(self, part: Part, joint: Joint) -> Floats:
        """A part's measured axes, in the frames where the joint that carries it was seen."""
        motion = self.motion
        numbers = np.ascontiguousarray(motion.orientations, np.float32).reshape(motion.frames, -1)
        known = motion.measured[:, joint, None].repeat(3, axis=1)
        return geometry.gather(numbers, known, np.arange(9 * part, 9 * part + 3), 3)

    def _flexion(self, *joints: Joint) -> Floats:
        return np.array([np.arctan2(*geometry.bend(self._points, int(joint))) for joint in joints])


def _box(highest: Floats, lowest: Floats) -> Box:
    top, front = highest[:, 1:].max(axis=0)
    bottom, back = -lowest[:, 1:].min(axis=0)
    return Box(front, back, top, bottom)


def _spread(bounds: Floats, roots: Floats, reach: float) -> Spread:
    leftward, rightward = bounds[0] - roots, roots - bounds[1]
    both = np.array([[leftward[0], rightward[1]], [rightward[0], leftward[1]]])
    return Spread(*np.maximum(both, 0) / reach)


def _turn(parent: Floats, child: Floats) -> Turn:
    # In this order, flexion and lean depend on the up axis alone, which positions can give.
    left, up, forward = geometry.seen_from(parent, np.zeros_like(parent[0]), child)
    lean = np.arcsin(np.minimum(np.maximum(up[0], -1), 1))
    return Turn(np.arctan2(up[2], up[1]), lean, np.arctan2(forward[0], left[0]))
