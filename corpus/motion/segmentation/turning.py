"""Walks split into straight stretches and turns (Fourati, appendices A and B).

As there, the signal is the yaw of hips and shoulders. In a straight walk it swings once a stride,
by up to 45 degrees in a swagger, which is as much as a small turn. So time is counted in steps and
the yaw is averaged over exactly two: the swing cancels, whatever its size, shape and tempo.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from corpus.motion.model import Joint, Motion
from corpus.motion.segmentation.gait import ANKLES, Bout, bouts, usual, with_legs
from corpus.motion.segmentation.spans import Span, runs
from corpus.motion.segmentation.track import Array, Track

_SMALLEST_TURN = 30.0  # degrees; a limp skews the hips by 22, and a "45 degree" turn is often less
_CURVING = 4.0  # degrees a step, which is a circle of about 10 m radius
_VEERING = 10.0  # degrees a step
_S_BEND = 1.5  # steps between opposite turns that are not yet a straight stretch
_EDGE = 0.27  # share of its top rate at which a turn begins and ends; averaging smears it further
_FOOTWORK = 0.25  # leg lengths that an ankle must move, or the body only twisted
_SHOULDERS = 1 / 3  # their weight: they also follow glances and gestures
_STEP = 0.55  # seconds, where there are no steps to time
_GRID = 24  # samples a step

Stretch = tuple[float, float, str]  # in frames


def turns(motion: Motion) -> list[Span]:
    """Straight stretches and turns, in order. Standing and sitting belong to neither."""
    spans = []
    for track in with_legs(motion):
        walks = bouts(track)
        beats = _beats(track, walks)
        stretches = _with_straights(sorted(_turns(track, beats)), walks, beats)
        spans += [Span(track.seconds(a), track.seconds(b), label) for a, b, label in stretches]
    return spans


def _beats(track: Track, walks: list[Bout]) -> Array:
    """The frame of each step, with the beat kept through halts and past both ends."""
    steps = np.concatenate([bout.steps for bout in walks] or [np.zeros(1, np.intp)]).astype(
        np.float64
    )
    # Strides are timed, not steps, because a limp makes every other step long.
    timed = [(bout.steps[1:-1], (bout.steps[2:] - bout.steps[:-2]) / 2) for bout in walks]
    timed = [(at, usual(lengths)) for at, lengths in timed if len(at)]
    if timed:
        lengths = np.interp(steps, *np.concatenate(timed, axis=1))
    else:
        lengths = np.full(len(steps), _STEP * track.rate)
    counts = np.cumsum(np.maximum(np.floor(np.diff(steps, prepend=steps[0]) / lengths + 0.35), 1))
    before = np.ceil(steps[0] / lengths[0]) + 1
    after = np.ceil((len(track) - steps[-1]) / lengths[-1]) + 1
    counts = np.r_[counts[0] - before, counts, counts[-1] + after]
    steps = np.r_[steps[0] - before * lengths[0], steps, steps[-1] + after * lengths[-1]]
    return np.interp(np.arange(counts[0], counts[-1] + 1), counts, steps)


def _heading(track: Track) -> Array:
    """Degrees to the left."""
    hips = track.yaw(Joint.LEFT_HIP, Joint.RIGHT_HIP)
    twist = track.yaw(Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER) - hips
    twist = (twist + np.pi) % (2 * np.pi) - np.pi
    known = track.known([Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER])
    return np.degrees(hips + _SHOULDERS * known * twist)


def _turns(track: Track, beats: Array) -> Iterator[Stretch]:
    frames = np.interp(np.arange(len(beats) * _GRID) / _GRID, np.arange(len(beats)), beats)
    frames = frames[(frames >= 0) & (frames <= len(track) - 1)]
    if len(frames) <= 2 * _GRID:
        return
    heading = np.interp(frames, np.arange(len(track)), track.smooth(_heading(track)))
    # The change over a stride is the slope of the mean over a stride.
    rate = (heading[2 * _GRID :] - heading[: -2 * _GRID]) / 2
    rate = gaussian_filter1d(rate, 0.25 * _GRID, mode="nearest")
    frames = frames[_GRID:-_GRID]
    for side, label in ((1, "turn left"), (-1, "turn right")):
        for start, stop in _curves(side * rate):
            own = side * rate[start:stop]
            if own.sum() / _GRID < _SMALLEST_TURN:
                continue
            first, last = start + _lead_in(own), stop - 1 - _lead_in(own[::-1])
            onset = frames[first] if first else 0
            offset = frames[last] if last < len(rate) - 1 else len(track)
            ankles = track.positions[int(onset) : int(offset) + 1, ANKLES]
            if np.linalg.norm(np.ptp(ankles, axis=0), axis=-1).max() > _FOOTWORK:
                yield onset, offset, label


def _curves(rate: Array) -> Iterator[tuple[int, int]]:
    """Stretches of steady turning. Beside a sharp turn, a slight veer counts as straight."""
    for start, stop in runs(rate > _CURVING):
        own = rate[start:stop]
        for first, last in runs(own > min(_VEERING, 0.15 * own.max()), bridge=_GRID / 2):
            yield start + first, start + last


def _lead_in(rate: Array) -> int:
    """Samples before a turn is under way, judged by its first steps: a curve may tighten later."""
    under_way = np.cumsum(rate).searchsorted(_SMALLEST_TURN / 2 * _GRID)
    return int(np.argmax(rate >= _EDGE * rate[: under_way + 2 * _GRID].max()))


def _with_straights(turning: list[Stretch], walks: list[Bout], beats: Array) -> list[Stretch]:
    """Add the rest of each bout. Two turns with too little between them meet half-way."""
    starts, stops = (np.array([turn[end] for turn in turning], dtype=float) for end in (0, 1))
    counts = np.arange(len(beats), dtype=float)
    straights: list[Stretch] = []
    for bout in walks:
        first, last = stops.searchsorted(bout.start, "right"), starts.searchsorted(bout.stop)
        for after, before in pairwise(range(first - 1, last + 1)):
            follows, precedes = after >= first, before < last
            start = stops[after] if follows else bout.start
            stop = starts[before] if precedes else bout.stop
            bends = follows and precedes and turning[after][2] != turning[before][2]
            shortest = _S_BEND if bends else 1
            if stop <= start:
                continue
            if np.ptp(np.interp([start, stop], beats, counts)) >= shortest:
                if follows or precedes or len(bout.steps) > 1:
                    straights.append((start, stop, "straight"))
            elif follows and precedes:
                stops[after] = starts[before] = (start + stop) / 2
    labels = (label for *_, label in turning)
    return sorted([*straights, *zip(starts, stops, labels, strict=True)])
