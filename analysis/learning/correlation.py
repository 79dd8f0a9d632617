"""Correlation-based feature selection, searched best first (Hall 1997; Bernhardt 5.4.1)."""

import heapq
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from analysis.learning.scoring import Floats

Indices = NDArray[np.intp]

_BINS, _PATIENCE, _BRANCHES, MOST = 4, 5, 3, 60


def binned(table: Floats) -> Indices:
    edges = np.quantile(table, np.arange(1, _BINS) / _BINS, axis=0)
    return np.asarray((table > edges[:, None]).sum(axis=0))


def uncertainty(bins: Indices, other: Indices) -> Floats:
    """Each column's symmetrical uncertainty with `other`: 0 if independent, 1 if the same."""
    kinds, columns = other.max() + 1, bins.shape[1]
    cells = (np.arange(columns) * _BINS + bins) * kinds + other[:, None]
    joint = np.bincount(cells.ravel(), minlength=columns * _BINS * kinds) / len(bins)
    joint = joint.reshape(columns, _BINS, kinds)
    apart = entr(joint.sum(axis=1)).sum(axis=1) + entr(joint.sum(axis=2)).sum(axis=1)
    return np.asarray(2 * (apart - entr(joint).sum(axis=(1, 2))) / np.maximum(apart, 1e-12))


def select(table: Floats, labels: Indices) -> list[int]:
    """The columns of greatest merit (equation 5.2), in the order in which they joined."""
    bins = binned(table)
    relevance = uncertainty(bins, labels)
    overlap = cache(lambda column: uncertainty(bins, bins[:, column]))
    queue: list[tuple[float, list[int]]] = [(0.0, [])]
    best, chosen, stale, seen = -1.0, [], 0, set()
    while queue and stale < _PATIENCE:
        held = heapq.heappop(queue)[1]
        shared = sum(map(overlap, held), np.zeros(len(relevance)))
        within = shared[held].sum() - sum(overlap(column)[column] for column in held)
        merits = (relevance[held].sum() + relevance) / np.sqrt(len(held) + 1 + within + 2 * shared)
        merits[held] = -np.inf
        stale += 1
        for column in np.argsort(-merits, kind="stable")[:_BRANCHES].tolist():
            grown = [*held, column]
            if column in held or len(grown) > MOST or frozenset(grown) in seen:
                continue
            seen.add(frozenset(grown))
            heapq.heappush(queue, (-merits[column], grown))
            if merits[column] > best + 1e-9:
                best, chosen, stale = merits[column], grown, 0
    return chosen


def select_each(table: Floats, labels: Indices) -> dict[int, list[int]]:
    """For each class, the columns that tell it from all the others."""
    return {int(k): select(table, (labels == k).astype(np.intp)) for k in np.unique(labels)}
