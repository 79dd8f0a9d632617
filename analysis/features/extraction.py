"""Computing features: each cue is tracked once, and then measured as often as it is asked for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.features import measures
from analysis.features.body import Body
from analysis.features.catalogue import Feature
from analysis.features.cues import Cue
from analysis.features.geometry import Floats
from corpus.motion.model import Motion

_UNSMOOTHED = {"Occ": measures.occurrence, "Corr": measures.correlation}


class Extractor:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._size = len(features)
        self._unsmoothed = [
            (slot, feature.cue, _UNSMOOTHED[feature.statistic])
            for slot, feature in enumerate(features)
            if feature.statistic in _UNSMOOTHED
        ]
        slots = dict(enumerate(features))
        classic = {slot: f for slot, f in slots.items() if f.statistic in measures.SMOOTHED}
        self._cues = list(dict.fromkeys(feature.cue for feature in classic.values()))
        self._slots = np.array(list(classic), np.int64)
        self._rows = np.array([self._cues.index(f.cue) for f in classic.values()], np.int64)
        self._measures = np.array(
            [measures.SMOOTHED.index(f.statistic) for f in classic.values()], np.int64
        )
        rest = {
            slot: f
            for slot, f in slots.items()
            if slot not in classic and f.statistic not in _UNSMOOTHED
        }
        self._further = _Further(rest) if rest else None

    def __call__(self, motion: Motion) -> Floats:
        values = np.full(self._size, np.nan)
        if not motion.frames:
            return values
        body = Body(motion)
        # A bone of no length gives no fraction: such values come out as NaN.
        with np.errstate(divide="ignore", invalid="ignore"):
            for slot, cue, measure in self._unsmoothed:
                values[slot] = measure(cue.track(body))
            if self._cues:
                values[self._slots] = measures.summarise(
                    _tracked(body, self._cues), float(motion.rate), self._rows, self._measures
                )
            if self._further:
                self._further.fill(values, body)
        return values


class _Further:
    """The measures beyond MLBNS. They load SciPy, which an import has no need to wait for."""

    def __init__(self, features: dict[int, Feature]) -> None:
        from analysis.features.dynamics import MEASURES, PAIRED
        from analysis.features.temporal import PROFILE

        rows: dict[Cue, int] = {}
        self._events: dict[int, str] = {}
        self._profiles: dict[int, list[tuple[int, int]]] = {}  # by row: slot and place
        taken: dict[str, list[list[int]]] = {}  # by measure: slot, and the row or two it reads
        for slot, feature in features.items():
            key = feature.statistic
            if key in PROFILE:
                row = rows.setdefault(feature.cue, len(rows))
                self._profiles.setdefault(row, []).append((slot, list(PROFILE).index(key)))
            elif key in MEASURES or key in PAIRED:
                read = [
                    rows.setdefault(cue, len(rows)) for cue in feature.cue.parts or [feature.cue]
                ]
                taken.setdefault(key, []).append([slot, *read])
            else:
                self._events[slot] = key
        self._cues = list(rows)
        self._taken = {key: np.array(places).T for key, places in taken.items()}

    def fill(self, values: Floats, body: Body) -> None:
        from analysis.features import dynamics, profiles, walking

        tracks = smoothed(body, self._cues)
        usable = _bridge(tracks)
        lasts = tracks.shape[1] > measures.SHORTEST * measures.GRID
        for key, (slots, *rows) in self._taken.items():
            if not lasts and key not in dynamics.PERCENTILES:
                continue
            if key in dynamics.PAIRED:
                found = dynamics.PAIRED[key](tracks)[rows[0], rows[1]]
            else:
                found = dynamics.MEASURES[key](tracks[rows[0]])
            values[slots] = np.where(usable[rows].all(axis=0), found, np.nan)
        for row, pairs in self._profiles.items():
            if lasts and usable[row]:
                slots, places = np.array(pairs).T
                values[slots] = np.array(profiles.profile(tracks[row]))[places]
        if self._events:
            seen = walking.measures(body)
            values[list(self._events)] = [seen.get(key, np.nan) for key in self._events.values()]
        values[np.isinf(values)] = np.nan


def series(feature: Feature, motion: Motion) -> tuple[Floats, float]:
    """What a feature is taken from: (one or two tracks, samples), and the samples a second."""
    body, cue = Body(motion), feature.cue
    with np.errstate(divide="ignore", invalid="ignore"):
        if feature.statistic in _UNSMOOTHED:
            return np.atleast_2d(cue.track(body)), motion.rate
        return smoothed(body, cue.parts or [cue]), measures.GRID


def smoothed(body: Body, cues: Sequence[Cue]) -> Floats:
    """(cues, samples) at `GRID`, with NaN in and beside gaps."""
    raw = [cue for cue in cues if not cue.smoothed]
    rows = iter(measures.smooth(_tracked(body, raw), float(body.motion.rate)))
    return np.array([cue.track(body) if cue.smoothed else next(rows) for cue in cues])


def _tracked(body: Body, cues: Sequence[Cue]) -> Floats:
    tracks = np.empty((len(cues), body.motion.frames))
    for row, cue in enumerate(cues):
        tracks[row] = cue.track(body)
    return tracks


def _bridge(tracks: Floats) -> NDArray[np.bool_]:
    """Draw a straight line through each gap, and say which tracks had enough to be measured."""
    known = np.isfinite(tracks)
    usable = known.mean(axis=1) >= 1 - measures.WIDENED_GAP_LIMIT
    tracks[~usable] = 0
    for row in np.flatnonzero(usable & ~known.all(axis=1)):
        at = np.flatnonzero(known[row])
        tracks[row] = np.interp(np.arange(tracks.shape[1]), at, tracks[row, at])
    return np.asarray(usable)
