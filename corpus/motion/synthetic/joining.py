"""Clips joined into one continuous take, whose cuts are known."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corpus.motion.model import Joint, Motion, MotionError
from corpus.motion.segmentation import Span


def join(
    clips: Sequence[Motion], labels: Sequence[str], blend: float = 0.3
) -> tuple[Motion, list[Span]]:
    """Each clip sets off from where the last one stands and faces.

    The two fade into each other for `blend` seconds, and the true cut is in the middle of that.
    """
    rate = clips[0].rate
    overlap = max(round(blend * rate), 1)
    if any(clip.rate != rate or clip.frames < 2 * overlap for clip in clips):
        raise MotionError("Clips to be joined need one frame rate, and must outlast two blends.")
    starts = np.cumsum([0, *(clip.frames - overlap for clip in clips)])
    names, frames = ("positions", "orientations", "measured"), starts[-1] + overlap
    whole = {n: np.resize(a := getattr(clips[0], n), (frames, *a.shape[1:])) for n in names}
    share = (np.arange(overlap) + 0.5) / overlap
    fading = (1 - share**2 * (3 - 2 * share))[:, None, None]
    for start, clip in zip(starts[1:], clips[1:], strict=False):
        middle = overlap // 2
        there, here = whole["positions"][start + middle], clip.positions[middle]
        angle = _heading(there) - _heading(here)
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        positions = clip.positions @ turn.T
        positions += (there - positions[middle])[Joint.PELVIS] * [1, 0, 1]
        ending = whole["positions"][start : start + overlap]
        positions[:overlap] += fading * (ending - positions[:overlap])
        moved = positions, turn @ clip.orientations, clip.measured
        for name, values in zip(names, moved, strict=True):
            whole[name][start : start + clip.frames] = values
    cuts = [0, *((starts[1:-1] + overlap / 2) / rate).tolist(), float(frames / rate)]
    spans = [Span(a, b, label) for (a, b), label in zip(pairwise(cuts), labels, strict=True)]
    positions, orientations, measured = whole.values()
    motion = replace(clips[0], positions=positions, orientations=orientations, measured=measured)
    return motion, spans


def _heading(pose: np.ndarray) -> float:
    x, _, z = pose[Joint.LEFT_HIP] - pose[Joint.RIGHT_HIP]
    return float(np.arctan2(-z, x))
