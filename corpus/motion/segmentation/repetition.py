"""Repeated trials, split where the actor comes back to the rest pose (Fourati 7.3.1).

The thesis watches the height of the hands. Watching the whole pose also serves for sitting down,
bowing and kicking, and for an actor who rests with folded arms.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpus.motion.model import Joint, Motion, MotionError
from corpus.motion.segmentation.spans import Span, runs
from corpus.motion.segmentation.track import Array, Track, standardise

_WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
_ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]

# Distances are leg lengths, and speeds leg lengths a second.
_STILL = 0.5
_SAME_POSE = 0.15
_SMALLEST_TRIAL = 0.2
_AWAY, _BACK = 0.5, 0.3  # shares of how far the actor usually goes from the rest pose
_SETTLED = 0.1  # share of the speed with which the actor leaves the pose or comes back to it
_HOLD, _REPEATS = 0.5, 3  # a pose held for so many seconds, so many times in a row, is a rest
_CANDIDATES, _WITNESSES = 100, 1000


def trials(motion: Motion) -> list[Span]:
    """Each departure from the rest pose, until the actor has come back and settled."""
    track = standardise(motion)
    joints = [j for j in (*_WRISTS, *_ANKLES, Joint.HEAD) if track.measured[:, j].mean() > 0.5]
    if not set(joints) - {Joint.HEAD}:
        raise MotionError("Neither hands nor feet were measured, so no rest pose can be found.")
    pelvis = track.positions[:, Joint.PELVIS]
    pose = np.stack([track.as_faced(track.positions[:, j] - pelvis) for j in joints], axis=1)
    known = track.known(joints)
    speed = track.speed(track.positions[:, joints]).max(axis=1)
    still = known & (speed < _STILL)
    if not still.any():
        return []
    away = track.smooth(_distance(pose, _rest_pose(track, pose, still)))
    far = known & (away > _SMALLEST_TRIAL)
    if not far.any():
        return []
    reach = float(np.percentile(away[far], 75))
    far &= away > _AWAY * reach
    near = known & (away < max(_BACK * reach, _SAME_POSE))

    # A hand that only swings past the rest pose does not end a trial.
    rests = [(a, b) for a, b in runs(near) if still[a:b].any() or a == 0 or b == len(track)]
    edges = [(0, 0), *(_settled(speed, *rest, track.rate) for rest in rests), (len(track),) * 2]
    return [
        Span(track.seconds(start), track.seconds(stop), _label(start > 0 and stop < len(track)))
        for (_, start), (stop, _) in pairwise(edges)
        if far[start:stop].any()
    ]


def _label(whole: bool) -> str:
    return "trial" if whole else "partial trial"


def _distance(pose: Array, other: Array) -> Array:
    """How far the joint that is furthest from its place is from it."""
    distance: Array = np.linalg.norm(pose - other, axis=-1).max(axis=-1)
    return distance


def _rest_pose(track: Track, pose: Array, still: NDArray[np.bool_]) -> Array:
    """Of the poses in which the actor often keeps still, the nearest to standing at ease."""
    frames = np.flatnonzero(still)
    candidates, witnesses = (
        frames[np.linspace(0, len(frames) - 1, count).astype(int)]
        for count in (_CANDIDATES, _WITNESSES)
    )
    alike = _distance(pose[candidates, None], pose[witnesses]) < _SAME_POSE
    dwell = alike.sum(axis=1)
    ease = np.where(dwell >= 0.2 * dwell.max(), _ease(track, candidates), -np.inf)
    # Among poses that are about as easy, the most usual.
    best = np.argmax(dwell * (ease > ease.max() - _SAME_POSE / 2))
    rest: Array = np.median(pose[witnesses[alike[best]]], axis=0)

    # In a closely trimmed or hurried take the actor hardly rests, and what was found is a pose held
    # within the action. Then an easier pose opens the take and comes back after each hold.
    ends: Array = (pose[0] + pose[-1]) / 2
    if _ease(track, np.array([0, -1])).min() > ease[best] + _SAME_POSE:
        holds = runs(still & (_distance(pose, rest) < _SAME_POSE))
        visits = runs(_distance(pose, ends) < _BACK * _distance(rest, ends))
        lasting = [start for start, stop in holds if stop - start > _HOLD * track.rate]
        unbroken = np.bincount(np.searchsorted([start for start, _ in visits], lasting))
        if len(visits) > 1 and unbroken.max(initial=0) < _REPEATS:
            return ends
    return rest


def _ease(track: Track, frames: NDArray[np.intp]) -> Array:
    """Highest for someone who stands tall with the arms hanging."""
    heights = track.positions[frames, :, 1]
    tall = heights[:, Joint.NECK] - heights[:, _ANKLES].mean(axis=1)
    ease: Array = tall + (heights[:, _SHOULDERS] - heights[:, _WRISTS]).mean(axis=1)
    return ease


def _settled(speed: Array, start: int, stop: int, rate: float) -> tuple[int, int]:
    """The part of a stay near the rest pose between arriving and setting off again."""
    own, half = speed[start:stop], round(rate / 2)
    floor = np.percentile(own, 10)

    def slow(edge: int) -> NDArray[np.intp]:
        top = speed[max(edge - half, 0) : edge + half + 1].max()
        return np.flatnonzero(own <= floor + _SETTLED * max(top - floor, 0))

    return start + int(slow(start)[0]), start + int(slow(stop)[-1]) + 1
