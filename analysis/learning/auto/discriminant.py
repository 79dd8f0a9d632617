"""Shrinkage discriminants that learn what differs between actors, in order to ignore it."""

import numpy as np
from numpy.typing import NDArray

from analysis.learning.auto.scaling import Floats, Scaling

Indices = NDArray[np.intp]

# How much the covariance between features counts, against its diagonal.
TRUSTS = (0.06, 0.25, 1.0, 4.0)
LANDMARKS = 400  # clips


class Panel:
    """A discriminant at each of `TRUSTS`, on each of three views of the features.

    The views are the standard scores; their parts above and below the mean, so that a cue can
    matter one way only; and the likeness to some training clips, so that cues can interact.
    """

    def __init__(self, table: Floats, labels: Indices, groups: Indices, seed: int) -> None:
        self.classes, labels = np.unique(labels, return_inverse=True)
        groups = np.unique(groups, return_inverse=True)[1]
        self.scaling = Scaling(table)
        scores = self.scaling(table)
        self.relevance = _Spread(scores, labels, groups).relevance
        chosen = np.random.default_rng(seed).permutation(len(scores))[:LANDMARKS]
        self.landmarks = scores[chosen] * self.relevance
        self.width = float(self._distances(scores).mean()) + 1e-12
        fits = [_Spread(view, labels, groups).discriminants() for view in self._views(scores)]
        self.weights, self.biases = [fit[0] for fit in fits], [fit[1] for fit in fits]

    def __call__(self, table: Floats) -> Floats:
        """(members, clips, classes): each member's log odds, up to a constant for each clip."""
        views = self._views(self.scaling(table))
        return np.concatenate(
            [
                view @ weights + biases[:, None]
                for view, weights, biases in zip(views, self.weights, self.biases, strict=True)
            ]
        )

    def _views(self, scores: Floats) -> list[Floats]:
        halves = np.hstack([scores.clip(0), scores.clip(None, 0)])
        return [scores, halves, np.exp(-self._distances(scores) / self.width)]

    def _distances(self, scores: Floats) -> Floats:
        points = scores * self.relevance
        lengths = (points**2).sum(axis=1)[:, None] + (self.landmarks**2).sum(axis=1)
        squared: Floats = lengths - 2 * points @ self.landmarks.T
        return squared


class _Spread:
    """Each clip, taken apart into its class's mean, its actor's offset and a remainder."""

    def __init__(self, table: Floats, labels: Indices, groups: Indices) -> None:
        counts = np.zeros((groups.max() + 1, labels.max() + 1))
        np.add.at(counts, (groups, labels), 1)
        members = np.eye(counts.shape[1])[labels]
        offsets = _offsets(table, members, groups, counts)
        own = table - offsets[groups]
        # An actor's many clips of one class are not as many independent views of it.
        shares = members / np.sqrt(counts[groups, labels])[:, None]
        shares /= shares.sum(axis=0)
        means = shares.T @ own
        self._uncertainty = (shares**2).sum(axis=0)
        self._centre = means.mean(axis=0)
        self._means = means - self._centre
        # A stranger's clip strays from its class's mean by both a remainder and an offset.
        self._strays = np.vstack(
            [(own - means[labels]) / np.sqrt(len(table)), offsets / np.sqrt(len(offsets))]
        )
        variance = (self._strays**2).sum(axis=0) + 1e-3 * table.var(axis=0) + 1e-12
        ratios = self._means.var(axis=0) / variance
        # The fewer differences between classes a feature shows, the more it is shrunk.
        self.relevance: Floats = np.sqrt(ratios / (ratios.mean() + 1e-300) / variance)

    def discriminants(self) -> tuple[Floats, Floats]:
        """Weights (trusts, features, classes) and biases (trusts, classes), for equal priors."""
        strays, means = self._strays * self.relevance, (self._means * self.relevance).T
        # Axes as long as the deviation along them, from whichever product is the smaller.
        if len(strays) < strays.shape[1]:
            variances, vectors = np.linalg.eigh(strays @ strays.T)
            axes = strays.T @ vectors
        else:
            variances, vectors = np.linalg.eigh(strays.T @ strays)
            axes = vectors * np.sqrt(variances.clip(0))
        along = axes.T @ means
        weights, biases = [], []
        for trust in TRUSTS:
            damping = 1 / (1 + trust * variances)
            solved = means - trust * axes @ (damping[:, None] * along)
            # The noise in a mean lengthens it, which would count against the rarer classes.
            lengths = (means * solved).sum(axis=0) - self._uncertainty * (variances @ damping)
            weights.append(solved * self.relevance[:, None])
            biases.append(-lengths / 2 - self._centre @ weights[-1])
        return np.array(weights), np.array(biases)


def _offsets(table: Floats, members: Floats, groups: Indices, counts: Floats) -> Floats:
    """Each group's offset, by least squares together with the classes' means.

    Each group has one more clip, of offset zero. So where an actor shows one class only, the
    difference goes to the class.
    """
    sums = np.zeros((len(counts), table.shape[1]))
    np.add.at(sums, groups, table)
    sizes = counts.sum(axis=1, keepdims=True) + 1
    shared = (counts / sizes).T
    means = np.linalg.solve(
        np.diag(counts.sum(axis=0)) - shared @ counts, members.T @ table - shared @ sums
    )
    offsets: Floats = (sums - counts @ means) / sizes
    return offsets
