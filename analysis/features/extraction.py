"""Computing features: each cue is tracked once, and then measured as often as it is asked for."""

from collections.abc import Sequence

import numpy as np

from analysis.features import measures
from analysis.features.body import Body
from analysis.features.catalogue import Feature
from analysis.features.cues import CUES
from analysis.features.geometry import Floats
from corpus.motion.model import Motion

_UNSMOOTHED = {"Occ": measures.occurrence, "Corr": measures.correlation}


class Extractor:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._size = len(features)
        self._unsmoothed = [
            (slot, CUES[feature.cue], _UNSMOOTHED[feature.statistic])
            for slot, feature in enumerate(features)
            if feature.statistic in _UNSMOOTHED
        ]
        smoothed = {slot: f for slot, f in enumerate(features) if f.statistic not in _UNSMOOTHED}
        cues = list(dict.fromkeys(feature.cue for feature in smoothed.values()))
        self._cues = [CUES[name] for name in cues]
        self._slots = np.array(list(smoothed), np.int64)
        self._rows = np.array([cues.index(f.cue) for f in smoothed.values()], np.int64)
        self._measures = np.array(
            [measures.SMOOTHED.index(f.statistic) for f in smoothed.values()], np.int64
        )

    def __call__(self, motion: Motion) -> Floats:
        values = np.full(self._size, np.nan)
        if not motion.frames:
            return values
        body = Body(motion)
        tracks = np.empty((len(self._cues), motion.frames))
        # A bone of no length gives no fraction: such values come out as NaN.
        with np.errstate(divide="ignore", invalid="ignore"):
            for row, cue in enumerate(self._cues):
                tracks[row] = cue.track(body)
            for slot, cue, measure in self._unsmoothed:
                values[slot] = measure(cue.track(body))
        values[self._slots] = measures.summarise(
            tracks, float(motion.rate), self._rows, self._measures
        )
        return values
