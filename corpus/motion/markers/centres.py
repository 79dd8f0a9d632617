"""Estimating where the joints lie under the markers.

A joint lies between its two bony landmarks, or inside the outer one. Where a set has only
clusters, it is the pivot between two of them. Depths under the skin are shares of the stature, so
neither the file's unit nor its axes need be known yet.
"""

from dataclasses import replace

import numpy as np

from corpus.motion.capture import Capture, Floats, points
from corpus.motion.mapping.choosing import too_little
from corpus.motion.mapping.layout import both
from corpus.motion.markers.rigid import pivot, seen
from corpus.motion.markers.tracks import Tracks, first
from corpus.motion.markers.vocabulary import DERIVED, recognise
from corpus.motion.model import Note
from corpus.motion.names import SIDES
from corpus.motion.rotations import Array, across, cross, dot, length, typical, unit
from corpus.motion.standins import HAND_SHARE, HEAD_SHARE

_TRUNK_SHARE = 0.27  # from the pelvis's markers to those on top of the shoulders
_STANDING_SHARE = 0.8  # from those on top of the shoulders to those on the ankles
RECOGNISED = Note("mapping", "The markers were recognised by their names.")

_Joints = dict[str, Array]


def estimate(capture: Capture, sample: Floats) -> Capture | None:
    """The joints as loose points under canonical names, or None if this is no known marker set."""
    places, segments = recognise(capture.skeleton.names)
    if len(segments.get("pelvis", ())) < 3 and not {"left_front_hip", "sacrum"} & places.keys():
        return None
    tracks = Tracks(capture)
    waist = tracks.centre("pelvis")
    if waist is None or len(tracks.on("pelvis")) < 3:
        raise too_little("three markers on the pelvis")
    tops = [_shoulder_top(tracks, side, waist) for side in SIDES]
    arms = [first(*(tracks.centre(f"{side}_{s}") for s in ("forearm", "hand"))) for side in SIDES]
    if tops[0] is None or tops[1] is None or arms[0] is None or arms[1] is None:
        if _unknown_above(capture, sample) >= 4:
            return None
        raise too_little("markers on both arms")
    body = _Body(tracks, waist, tops[0], tops[1])
    joints = body.trunk() | body.head()
    for side, top in zip(SIDES, (tops[0], tops[1]), strict=True):
        limbs = body.arm(side, top) | body.leg(side)
        joints |= {f"{side}_{name}": track for name, track in limbs.items()}
    joints["neck"] = body.neck

    count = sum(len(tracks.on(segment)) for segment in segments)
    notes = [Note("markers", f"The joint centres were estimated from {count} markers.")]
    if tracks.restored:
        text = f"Gaps in {tracks.restored} of the markers were filled from others on their segment."
        notes.append(Note("gap", text))
    positions = np.stack(list(joints.values()), 1, dtype=np.float32)
    estimated = points(list(joints), positions, capture.rate, unit=capture.unit, up=capture.up)
    return replace(estimated, notes=(*capture.notes, *notes))


def _shoulder_top(tracks: Tracks, side: str, waist: Array) -> Array | None:
    top = first(
        tracks.mean(f"{side}_shoulder"),
        tracks.between(f"{side}_front_shoulder", f"{side}_back_shoulder"),
        *tracks.outwards(f"{side}_collar", waist)[::-1],
    )
    arm, forearm = tracks.centre(f"{side}_arm"), tracks.centre(f"{side}_forearm")
    if top is None and arm is not None and forearm is not None:
        guess = arm + 0.85 * (arm - forearm)
        chest, upper = tracks.triad("chest"), tracks.triad(f"{side}_arm")
        return pivot(chest, upper, guess) if chest and upper else guess
    return top


def _unknown_above(capture: Capture, sample: Floats) -> int:
    """How many unrecognised markers lie well above the pelvis, and so might be on the arms."""
    names = capture.skeleton.names
    _, segments = recognise(names)
    at = sample[:, 0].transpose(2, 0, 1)
    known = {marker for markers in segments.values() for marker in markers}
    others = [i for i, name in enumerate(names) if i not in known and not DERIVED.search(name)]
    legs = [m for segment in both("thigh", "shank", "foot") for m in segments.get(segment, ())]
    if not legs or not others:
        return len(others)
    waist = typical(at[:, segments["pelvis"]].swapaxes(0, 1))
    up = waist - typical(at[:, legs].swapaxes(0, 1))
    heights = dot(at[:, others] - waist[:, None], up[:, None]) / dot(up, up)[:, None]
    return int((typical(heights) > 0.3).sum())


def _stature(tracks: Tracks, waist: Array, yoke: Array) -> float:
    trunk = float(typical(length(yoke - waist)))
    knee = first(tracks.mean("left_knee"), tracks.centre("left_thigh"))
    ankle = first(tracks.mean("left_ankle"), tracks.centre("left_foot"))
    if knee is not None and ankle is not None:
        leg = float(typical(length(knee - waist) + length(ankle - knee)))
        if leg > 0:
            return (trunk + leg) / _STANDING_SHARE
    return trunk / _TRUNK_SHARE


def _complete_pelvis(at: dict[str, Array]) -> None:
    """Where one of the four corners is never seen, mirror its twin between the other pair."""
    for lone, whole in (("front_hip", "back_hip"), ("back_hip", "front_hip")):
        found = [at[place] for place in both(lone) if place in at]
        if len(found) == 1 and at.keys() >= set(both(whole)):
            left, right = (at[place] for place in both(whole))
            axis = unit(left - right)
            twin = found[0] - 2 * dot(found[0] - (left + right) / 2, axis)[:, None] * axis
            for place in both(lone):
                at.setdefault(place, twin)


class _Body:
    def __init__(self, tracks: Tracks, waist: Array, left_top: Array, right_top: Array) -> None:
        self.tracks = tracks
        yoke = (left_top + right_top) / 2
        self.stature = _stature(tracks, waist, yoke)
        self.rising, self.shoulders = unit(yoke - waist), unit(left_top - right_top)
        nape, notch = tracks.mean("nape"), tracks.mean("notch")
        self.neck = yoke + 0.015 * self.stature * self.rising
        if nape is not None and notch is not None:
            self.neck = self._unless_hidden(0.6 * nape + 0.4 * notch, self.neck)

        _complete_pelvis(tracks.at)
        front = tracks.between(*both("front_hip"))
        back = first(tracks.between(*both("back_hip")), tracks.mean("sacrum"))
        if front is not None and back is not None:
            self.left = unit(tracks.at["left_front_hip"] - tracks.at["right_front_hip"])
            forward = unit(across(front - back, self.left))
            up = cross(forward, self.left)
            self.handed = 1 if typical(dot(up, self.rising)) > 0 else -1
            self.up = self.handed * up
            # After Harrington et al. 2007, who place the hips by the depth of the pelvis.
            self.pelvis = front + 0.3 * (back - front) - 0.05 * self.stature * self.up
            # The plane of these markers tips forwards in someone who stands straight.
            self.up = unit(self.up - 0.1 * forward)
        else:
            self.handed = 1
            self.pelvis, self.left, self.up = self._pelvis_under_cluster(waist, yoke)

    def _pelvis_under_cluster(self, waist: Array, yoke: Array) -> tuple[Array, Array, Array]:
        """Its centre, left and up, taking the pelvis to be in line with the body on average."""
        up, centre = self.rising, waist
        left_thigh, right_thigh = (self.tracks.centre(thigh) for thigh in both("thigh"))
        if left_thigh is not None and right_thigh is not None:
            thighs = (left_thigh + right_thigh) / 2
            # A cluster may sit on the back. The line from thighs to shoulders finds the middle,
            # unless the actor sits.
            if typical(dot(unit(waist - thighs), unit(yoke - thighs))) > 0.7:
                up = unit(yoke - thighs)
                centre = waist + across(thighs - waist, up)
        centre = centre - 0.05 * self.stature * up
        triad = self.tracks.triad("pelvis")
        if triad is None:
            return centre, self.shoulders, up
        left, up = (unit(triad.axes @ typical(triad.turned(v))) for v in (self.shoulders, up))
        return triad.carry(typical(triad.local(centre))), left, up

    @staticmethod
    def _unless_hidden(better: Array, other: Array) -> Array:
        return better if seen(better).sum() >= 0.9 * seen(other).sum() else other

    def trunk(self) -> _Joints:
        joints = {"spine": self.pelvis + 0.09 * self.stature * self.up}
        straight = (joints["spine"] + self.neck) / 2
        if (chest := self.tracks.between("breastbone", "back")) is not None:
            joints["chest"] = self._unless_hidden(chest, straight)
        return joints

    def head(self) -> _Joints:
        tracks, size = self.tracks, self.stature
        ring = [p for p in ("front_head", "back_head", "side_head") if tracks.has(*both(p))]
        left, right = (tracks.mean(*(f"{side}_{place}" for place in ring)) for side in SIDES)
        front = first(tracks.between(*both("front_head")), tracks.mean("brow"))
        back = first(
            tracks.between(*both("back_head")),
            tracks.mean("back_head"),
            tracks.between(*both("side_head")),
        )
        if left is not None and right is not None:
            sideways, middle = unit(left - right), (left + right) / 2
            up = None
            if front is not None and back is not None:
                up = unit(cross(front - back, sideways)) * self.handed
            elif tracks.has("crown"):
                up = unit(across(tracks.at["crown"] - middle, sideways))
                # These markers sit on the temples, in front of the head's axis.
                middle = middle - 0.02 * size * self.handed * cross(sideways, up)
            if up is not None:
                # The skull turns on a point below and a little behind its middle.
                middle = middle - 0.015 * size * self.handed * cross(sideways, up)
                depth = 0.042 * size
                if tracks.has("crown"):
                    depth = 0.11 * size - float(typical(dot(tracks.at["crown"] - middle, up)))
                base = middle - depth * up
                return {
                    "head": base,
                    "head_top": base + HEAD_SHARE * size * up,
                    "left_ear": base + 0.04 * size * sideways,
                    "right_ear": base - 0.04 * size * sideways,
                }
        # Markers anywhere on the head say where it is, but not which way it faces.
        centre = tracks.centre("head")
        if centre is None:
            return {}
        up = unit(centre - self.neck)
        return {"head": centre - 0.07 * size * up, "head_top": centre + 0.03 * size * up}

    def _centre(self, side: str, joint: str, inwards: Array, depth: float) -> Array | None:
        outer = self.tracks.mean(f"{side}_{joint}")
        if outer is None:
            return None
        inside = outer + inwards * (depth * self.stature * (-1 if side == "left" else 1))
        between = self.tracks.between(f"{side}_{joint}", f"{side}_inner_{joint}")
        return inside if between is None else self._unless_hidden(between, inside)

    def _from_clusters(self, upper: str, lower: str, share: float, root: Array) -> Array | None:
        """`share` says how far from the upper cluster to the lower one the joint is expected."""
        a, b = self.tracks.triad(upper), self.tracks.triad(lower)
        if a and b:
            return pivot(a, b, a.origin + share * (b.origin - a.origin))
        # Sets with two markers a segment put one of them at its far joint.
        markers = self.tracks.outwards(upper, root)
        return markers[-1] if len(markers) > 1 else None

    def arm(self, side: str, top: Array) -> _Joints:
        tracks, size = self.tracks, self.stature
        joints = {"shoulder": top - 0.025 * size * self.rising}
        rough = first(
            tracks.mean(f"{side}_elbow"),
            self._from_clusters(f"{side}_arm", f"{side}_forearm", 0.45, top),
        )
        if rough is None:
            return joints
        wrist = first(
            tracks.between(f"{side}_radius", f"{side}_ulna"),
            tracks.mean(*(f"{side}_{p}" for p in ("wrist", "inner_wrist", "radius", "ulna"))),
        )
        knuckles = tracks.mean(f"{side}_knuckle", f"{side}_outer_knuckle")
        hand, forearm = tracks.outwards(f"{side}_hand", rough), tracks.centre(f"{side}_forearm")
        if wrist is None and len(hand) > 2:
            wrist, knuckles = (hand[0] + hand[1]) / 2, hand[-1]
        elif wrist is None and forearm is not None:
            wrist = rough + 0.145 * size * unit(forearm - rough)
        wrist = first(wrist, knuckles)
        if wrist is None:
            return joints
        upper = unit(joints["shoulder"] - rough)
        axis = self.handed * cross(unit(rough - wrist), upper) + 0.3 * across(self.shoulders, upper)
        elbow = self._centre(side, "elbow", axis / np.maximum(length(axis), 0.3)[:, None], 0.02)
        joints |= {"elbow": rough if elbow is None else elbow, "wrist": wrist}
        if knuckles is not None and knuckles is not wrist:
            joints["hand"] = wrist + HAND_SHARE * size * unit(knuckles - wrist)
        if tracks.has(f"{side}_radius", f"{side}_ulna"):
            joints["thumb"] = tracks.at[f"{side}_radius"]
        return joints

    def leg(self, side: str) -> _Joints:
        tracks, size = self.tracks, self.stature
        hip = self.pelvis + (0.052 if side == "left" else -0.052) * size * self.left
        joints = {"hip": hip}
        for joint, upper, lower, share, depth in (
            ("knee", "thigh", "shank", 0.55, 0.033),
            ("ankle", "shank", "foot", 0.85, 0.023),
        ):
            above = joints.get("knee", hip)
            bone = unit(tracks.at.get(f"{side}_{joint}", hip) - above)
            centre = self._centre(side, joint, unit(across(self.left, bone)), depth)
            if centre is None:
                centre = self._from_clusters(f"{side}_{upper}", f"{side}_{lower}", share, above)
            if centre is None:
                return joints
            joints[joint] = centre
        heel = tracks.mean(f"{side}_heel")
        ball = first(
            tracks.mean(f"{side}_toe"),
            tracks.mean(f"{side}_big_toe", f"{side}_little_toe"),
            None if heel is not None else tracks.centre(f"{side}_foot"),
        )
        if tracks.has(f"{side}_toe_tip"):
            joints["toe"] = tracks.at[f"{side}_toe_tip"]
        elif ball is not None:
            joints["toe"] = ball + 0.035 * size * unit(
                ball - (joints["ankle"] if heel is None else heel)
            )
        return joints if heel is None else joints | {"heel": heel}
