"""Primitives found without help: strokes of motion energy, clustered (Bernhardt 4.3.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.features.bernhardt import CHANNELS
from analysis.features.channels import Channels, strokes
from analysis.sequences.actions import clusters
from analysis.sequences.observations import resampled

_SAMPLES = 25
_PLACES = [at for at, (_, what) in enumerate(CHANNELS) if what.endswith("ward")]


class Stroke(NamedTuple):
    take: int
    start: int  # frames of its channels
    stop: int
    primitive: int  # numbered by how early in the action they usually come


def primitives(takes: Sequence[Channels], count: int = 4) -> list[Stroke]:
    found = [(at, *stroke) for at, take in enumerate(takes) for stroke in strokes(take.energy)]
    if not found:
        return []
    paths = np.array([resampled(takes[t].values[a:b, _PLACES], _SAMPLES) for t, a, b in found])
    shapes = np.nan_to_num(paths - paths.mean(axis=1, keepdims=True)).reshape(len(found), -1)
    kinds = np.unique(clusters(shapes, count)[1], return_inverse=True)[1]
    middles = [(start + stop) / 2 / len(takes[at].values) for at, start, stop in found]
    rank = (np.bincount(kinds, middles) / np.bincount(kinds)).argsort().argsort()
    return [Stroke(*each, int(rank[kind])) for each, kind in zip(found, kinds, strict=True)]
