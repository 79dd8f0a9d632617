"""Tables whose answers are known."""

import numpy as np

from analysis.learning.scoring import Folds

EMOTIONS = np.array(["anger", "joy", "pride", "sadness"])


def two_cues(actors=6, clips=40, features=8, noise=0.25, seed=0):
    """Feature 0 is high for pride and sadness, feature 1 for joy and sadness; the rest is noise."""
    emotion = np.arange(actors * clips) % 4
    table = np.random.default_rng(seed).normal(size=(len(emotion), features))
    table[:, :2] = noise * table[:, :2] + np.column_stack([emotion // 2, emotion % 2])
    return table, Folds.of(EMOTIONS[emotion], [f"A{i // clips}" for i in range(len(emotion))])
