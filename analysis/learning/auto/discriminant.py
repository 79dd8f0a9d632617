"""Shrinkage discriminants that learn what differs between actors, in order to ignore it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.learning.auto.scaling import Floats, Scaling

Indices = NDArray[np.intp]
View = Callable[[Floats], Floats]

# How much the covariance between features counts, against its diagonal.
TRUSTS = (0.06, 0.25, 1.0, 4.0)
LANDMARKS = 400  # clips
AT_ONCE = 1000  # clips; a view of them all could take gigabytes


def _shares(clips: int) -> list[slice]:
    return [slice(at, at + AT_ONCE) for at in range(0, clips, AT_ONCE)]


def _plain(scores: Floats) -> Floats:
    return scores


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
        plain = _Spread(scores, _plain, labels, groups)
        self.relevance = plain.relevance
        chosen = np.random.default_rng(seed).permutation(len(scores))[:LANDMARKS]
        self.landmarks = scores[chosen] * self.relevance
        apart = sum(self._distances(scores[rows]).sum() for rows in _shares(len(scores)))
        self.width = float(apart / len(scores) / len(chosen)) + 1e-12
        others = [_Spread(scores, view, labels, groups) for view in self._views()[1:]]
        fits = [spread.discriminants() for spread in (plain, *others)]
        self.weights, self.biases = [fit[0] for fit in fits], [fit[1] for fit in fits]

    def __call__(self, table: Floats) -> Floats:
        """(members, clips, classes): each member's log odds, up to a constant for each clip."""
        return np.concatenate([self._odds(table[rows]) for rows in _shares(len(table))], axis=1)

    def _odds(self, table: Floats) -> Floats:
        scores = self.scaling(table)
        return np.concatenate(
            [
                view(scores) @ weights + biases[:, None]
                for view, weights, biases in zip(
                    self._views(), self.weights, self.biases, strict=True
                )
            ]
        )

    def _views(self) -> list[View]:
        return [
            _plain,
            lambda scores: np.hstack([scores.clip(0), scores.clip(None, 0)]),
            lambda scores: np.exp(-self._distances(scores) / self.width),
        ]

    def _distances(self, scores: Floats) -> Floats:
        points = scores * self.relevance
        lengths = (points**2).sum(axis=1)[:, None] + (self.landmarks**2).sum(axis=1)
        squared: Floats = lengths - 2 * points @ self.landmarks.T
        return squared


class _Spread:
    """Each clip, taken apart into its class's mean, its actor's offset and a remainder."""

    def __init__(self, scores: Floats, view: View, labels: Indices, groups: Indices) -> None:
        clips, shape = len(scores), (groups.max() + 1, labels.max() + 1)
        cell, cells = groups * shape[1] + labels, shape[0] * shape[1]
        counts = np.bincount(cell, minlength=cells).reshape(shape)
        members = sparse.csc_array((np.ones(clips), cell, np.arange(clips + 1)), (cells, clips))
        width = view(scores[:1]).shape[1]
        sums, squares = np.zeros((*shape, width)), np.zeros(width)
        for rows in _shares(clips):
            seen = view(scores[rows])
            sums += (members[:, rows] @ seen).reshape(sums.shape)
            squares += np.einsum("cf,cf->f", seen, seen)
        overall = (squares / clips - (sums.sum(axis=(0, 1)) / clips) ** 2).clip(0)
        offsets = _offsets(sums, counts)
        # An actor's many clips of one class are not as many independent views of it.
        shares = 1 / np.sqrt(counts.clip(1)) / np.sqrt(counts).sum(axis=0)
        means = np.einsum("gc,gcf->cf", shares, sums - counts[..., None] * offsets[:, None])
        self._uncertainty = (counts * shares**2).sum(axis=0)
        self._centre = means.mean(axis=0)
        self._means = means - self._centre

        def strays() -> Iterator[Floats]:
            """A stranger's clip strays from its class's mean by both a remainder and an offset."""
            for rows in _shares(clips):
                expected = offsets[groups[rows]] + means[labels[rows]]
                yield (view(scores[rows]) - expected) / np.sqrt(clips)
            yield offsets / np.sqrt(len(offsets))

        # The strays themselves or their covariance, whichever is the smaller.
        self._few = clips + len(offsets) < width
        if self._few:
            self._strays = np.vstack(list(strays()))
            variance = (self._strays**2).sum(axis=0)
        else:
            self._strays = np.zeros((width, width))
            for each in strays():
                self._strays += each.T @ each
            variance = np.diag(self._strays)
        variance = variance + 1e-3 * overall + 1e-12
        ratios = self._means.var(axis=0) / variance
        # The fewer differences between classes a feature shows, the more it is shrunk.
        self.relevance: Floats = np.sqrt(ratios / (ratios.mean() + 1e-300) / variance)

    def discriminants(self) -> tuple[Floats, Floats]:
        """Weights (trusts, features, classes) and biases (trusts, classes), for equal priors."""
        strays, means = self._strays * self.relevance, (self._means * self.relevance).T
        # Axes as long as the deviation along them.
        if self._few:
            variances, vectors = np.linalg.eigh(strays @ strays.T)
            axes = strays.T @ vectors
        else:
            variances, vectors = np.linalg.eigh(strays * self.relevance[:, None])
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


def _offsets(cells: Floats, counts: Indices) -> Floats:
    """Each group's offset, by least squares together with the classes' means.

    `cells` are the sums by group and class. Each group has one more clip, of offset zero. So where
    an actor shows one class only, the difference goes to the class.
    """
    sums = cells.sum(axis=1)
    sizes = counts.sum(axis=1, keepdims=True) + 1
    shared = (counts / sizes).T
    means = np.linalg.solve(
        np.diag(counts.sum(axis=0)) - shared @ counts, cells.sum(axis=0) - shared @ sums
    )
    offsets: Floats = (sums - counts @ means) / sizes
    return offsets
