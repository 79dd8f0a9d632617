"""A take's markers, by their place on the body and by segment."""

from functools import cache

import numpy as np

from corpus.motion.capture import Capture
from corpus.motion.markers.rigid import Triad, restore, seen, widest
from corpus.motion.markers.vocabulary import recognise
from corpus.motion.rotations import Array, length, typical

_CHUNK = 4096


class Tracks:
    """Each track is (frames, 3), with NaN where the marker is hidden."""

    def __init__(self, capture: Capture) -> None:
        places, segments = recognise(capture.skeleton.names)
        known = sorted({marker for markers in segments.values() for marker in markers})
        table = np.empty((len(known), capture.frames, 3), np.float32)
        for start in range(0, capture.frames, _CHUNK):
            frames = slice(start, start + _CHUNK)
            table[:, frames] = capture.pose(frames)[known, 0].swapaxes(1, 2)
        tracks = {m: track for m, track in zip(known, table, strict=True) if seen(track).any()}
        self.restored = sum(
            restore([tracks[m] for m in markers if m in tracks]) for markers in segments.values()
        )
        # Markers that were worn only for a calibration would blank every joint that used them.
        counts = {marker: seen(track).sum() for marker, track in tracks.items()}
        enough = 0.25 * np.median([*counts.values()] or [0])
        tracks = {marker: track for marker, track in tracks.items() if counts[marker] >= enough}
        self._segments = {s: [tracks[m] for m in ms if m in tracks] for s, ms in segments.items()}
        self.at: dict[str, Array] = {
            place: tracks[max(usable, key=counts.__getitem__)]
            for place, markers in places.items()
            if (usable := [marker for marker in markers if marker in tracks])
        }
        self.triad = cache(self._triad)

    def has(self, *places: str) -> bool:
        return all(place in self.at for place in places)

    def mean(self, *places: str) -> Array | None:
        """The middle of those of the places that have a marker."""
        return _middle([self.at[place] for place in places if place in self.at])

    def between(self, *places: str) -> Array | None:
        """The middle of the places, if all have a marker."""
        return self.mean(*places) if self.has(*places) else None

    def on(self, segment: str) -> list[Array]:
        return self._segments.get(segment, [])

    def centre(self, segment: str) -> Array | None:
        return _middle(self.on(segment))

    def outwards(self, segment: str, origin: Array) -> list[Array]:
        """A segment's markers, from the nearest to `origin` to the farthest."""
        return sorted(self.on(segment), key=lambda track: float(typical(length(track - origin))))

    def _triad(self, segment: str) -> Triad | None:
        return widest(self.on(segment))


def _middle(tracks: list[Array]) -> Array | None:
    return sum(tracks[1:], tracks[0]) / len(tracks) if tracks else None


def first(*choices: Array | None) -> Array | None:
    return next((choice for choice in choices if choice is not None), None)
