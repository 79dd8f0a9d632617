"""Measures of steps and turns (Fourati 12.2.3, A.4 and A.5), and the clip's duration."""

from collections.abc import Iterator

import numpy as np

from analysis.features.body import Body
from analysis.features.geometry import Floats
from analysis.features.measures import GRID, STILL, smooth
from corpus.motion.model import Joint, MotionError
from corpus.motion.segmentation import gait
from corpus.motion.segmentation.turning import turns

# A measure's name, and one observation of it.
_Seen = Iterator[tuple[str, float]]


def measures(body: Body) -> dict[str, float]:
    """Each is a mean over the clip's steps, straights or turns. Without any, it is left out."""
    seen: dict[str, list[float]] = {"Duration": [body.motion.duration]}
    try:
        observations = [*_steps(body), *_stretches(body)]
    except MotionError:  # no legs, so no steps
        observations = []
    for name, value in observations:
        if np.isfinite(value):
            seen.setdefault(name, []).append(value)
    return {name: float(np.mean(values)) for name, values in seen.items()}


def _steps(body: Body) -> _Seen:
    for track in gait.with_legs(body.motion):
        for bout in gait.bouts(track):
            if len(bout.steps) < 3:
                continue
            times = np.diff(bout.steps) / track.rate
            yield "Cadence", 1 / times.mean()
            yield "Unevenness", times.std() / times.mean()
            left, right = track.positions[:, gait.ANKLES].swapaxes(0, 1)
            for across, _, along in track.as_faced(left - right)[bout.steps]:
                yield "StepLength", abs(along)
                yield "StepWidth", across


def _stretches(body: Body) -> _Seen:
    spans = turns(body.motion)
    if not spans:
        return
    yaws = [_yaw(body, Joint.LEFT_HIP, Joint.RIGHT_HIP)]
    yaws += [_yaw(body, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER), body.head.twist]
    tracks = smooth(np.array(yaws), float(body.motion.rate))
    for span in spans:
        hips, shoulders, head = tracks[:, round(span.start * GRID) : round(span.end * GRID)]
        if len(hips) < 3:
            continue
        kind = "Straight" if span.label == "straight" else "Turn"
        if min(hips.std(), shoulders.std()) > STILL:
            r = np.corrcoef(hips, shoulders)[0, 1]
            yield f"{kind}Fit", r * r
            yield f"{kind}Slope", r * shoulders.std() / hips.std()
        if kind == "Turn" and np.isfinite(head).all():
            lead = head if span.label == "turn left" else -head
            yield "HeadLead", lead.max()
            if np.ptp(lead) > STILL:
                yield "HeadLeadTime", lead.argmax() / GRID


def _yaw(body: Body, left: Joint, right: Joint) -> Floats:
    """Radians to the left that the line through two joints faces, counting whole turns."""
    positions, known = body.motion.positions, body.motion.measured[:, [left, right]].all(axis=1)
    across = (positions[known, left] - positions[known, right]).astype(np.float64)
    yaw = np.full(len(positions), np.nan)
    yaw[known] = np.unwrap(np.arctan2(-across[:, 2], across[:, 0]))
    return yaw
