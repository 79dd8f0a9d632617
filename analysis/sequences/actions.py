"""A lab's actions as models of the upper or the lower body, learnt from clips (Bernhardt 4.2)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from analysis.sequences import hmm
from analysis.sequences.hmm import Hmm, Indices
from analysis.sequences.observations import (
    NAMES,
    RATE,
    REGIONS,
    Floats,
    mirrored,
    pace,
    right_handed,
)
from labs.errors import InputError

OTHER = "other"
Examples = Mapping[str, Sequence[Floats]]  # observations by action; `OTHER` may be among them

_PHASES = 5  # of each action, when variables are compared
_TELLING = 0.01  # of the best variable's share of variance between actions and phases
_RIDGE = 0.1  # added to each variable's variance within a phase
_LEAST_RATIO = 0.1  # of a dimension's variance between phases to that within them
_LEAST_SPREAD = 0.05  # a variable that hardly varies must not have its noise magnified
_OTHER_STATES, _OTHER_FRAMES = 6, 4000
_STRANGE = 1.5  # the variance of the state that takes in movement like nothing known


@dataclass(frozen=True, eq=False)
class ActionModel:
    name: str
    region: str
    hmm: Hmm
    either_hand: bool
    lengths: Indices  # of its examples, in frames


@dataclass(frozen=True, eq=False)
class Region:
    projection: Floats  # (variables, dimensions); those that were not chosen have no weight
    other: Hmm  # what the region does while the action is elsewhere; its states come in any order
    power: float  # d_max / d (equation 4.7), so that the regions count alike


@dataclass(frozen=True, eq=False)
class Repertoire:
    actions: list[ActionModel]
    regions: dict[str, Region]
    centre: Floats
    spread: Floats
    knows_rest: bool  # it has seen examples of "other"

    def _view(self, seen: Floats, region: str) -> Floats:
        return np.asarray((seen - self.centre) / self.spread @ self.regions[region].projection)

    def others(self, seen: Floats) -> dict[str, Floats]:
        """By region, (frames, 1): the normalised log likelihood of none of its actions."""
        return {
            name: each.power * each.other.emissions(self._view(seen, name)).max(1, keepdims=True)
            for name, each in self.regions.items()
        }

    def odds(self, seen: Floats, others: Mapping[str, Floats]) -> list[tuple[ActionModel, Floats]]:
        """(frames, states) for each action and hand: log odds against its region's "other"."""
        found = []
        for flip in {False, any(action.either_hand for action in self.actions)}:
            views = {r: self._view(mirrored(seen) if flip else seen, r) for r in self.regions}
            for action in self.actions:
                if action.either_hand or not flip:
                    own = action.hmm.emissions(views[action.region])
                    own = self.regions[action.region].power * own - others[action.region]
                    found.append((action, own))
        return found

    def recognise(self, seen: Floats) -> str:
        """The action of a clip that is known to hold one."""
        seen = hmm.long_enough(seen)
        scored = self.odds(seen, self.others(seen))
        return max(scored, key=lambda pair: hmm.viterbi(pair[1], pair[0].hmm.chain)[0])[0].name


def learn(examples: Examples, either_hand: Collection[str] = ()) -> Repertoire:
    """Keep each actor's examples together: state counts are tried on a list's other half."""
    takes = {
        name: [hmm.long_enough(right_handed(s) if name in either_hand else s) for s in seen]
        for name, seen in sorted(examples.items())
        if name != OTHER and len(seen)
    }
    if not takes:
        raise InputError("No clip has an action yet, so there is nothing to learn from.")
    frames = np.concatenate([take for each in takes.values() for take in each])
    centre, spread = frames.mean(axis=0), np.maximum(frames.std(axis=0), _LEAST_SPREAD)
    homes = {name: _home(each) for name, each in takes.items()}
    scaled = {name: [(take - centre) / spread for take in each] for name, each in takes.items()}
    rests = [(seen - centre) / spread for seen in examples.get(OTHER, ())]
    cells = _cells(scaled) + ([np.concatenate(rests)] * _PHASES if rests else [])
    views = {region: _projection(cells, variables) for region, variables in REGIONS.items()}
    actions = [
        ActionModel(
            name,
            homes[name],
            hmm.choose(
                [take @ views[homes[name]] for take in each],
                int(np.percentile([*map(len, examples[name])], 10)),
            ),
            name in either_hand,
            np.array([len(seen) for seen in examples[name]]),
        )
        for name, each in scaled.items()
    ]
    # Without examples of resting, the poses in which actions begin and end stand in for them.
    ends = [t[[0, -1]] for a in actions if not a.hmm.cyclic for t in scaled[a.name]]
    frames = (frames - centre) / spread
    regions, most = {}, max(view.shape[1] for view in views.values())
    for region, view in views.items():
        elsewhere = [take for name in scaled if homes[name] != region for take in scaled[name]]
        sources = [np.concatenate(each) @ view for each in (elsewhere, rests or ends) if each]
        regions[region] = Region(view, _other(sources, frames @ view), most / view.shape[1])
    return Repertoire(actions, regions, centre, spread, bool(rests))


def _home(takes: Sequence[Floats]) -> str:
    """The lower body's, if the legs travel, bend or kick about as much as the arms move."""

    legs, arms = (np.median([pace(t, joint).max() for t in takes]) for joint in ("ankle", "wrist"))
    return "lower" if legs > 0.5 * arms else "upper"


def _cells(takes: Examples) -> list[Floats]:
    return [
        np.concatenate([np.array_split(take, _PHASES)[phase] for take in each])
        for each in takes.values()
        for phase in range(_PHASES)
    ]


def _projection(cells: Sequence[Floats], variables: Indices) -> Floats:
    """(all variables, dimensions): the mixtures that best tell actions and their phases apart.

    Variables that say little are left out first. What is left has unit variance within a phase,
    so that whatever differs between people who do the same thing counts for little.
    """
    between = np.cov([cell.mean(axis=0) for cell in cells], rowvar=False)
    within = np.mean([np.cov(cell, rowvar=False, bias=True) for cell in cells], axis=0)
    telling = (between.diagonal() / ((between + within).diagonal() + 1e-9))[variables]
    kept = variables[telling >= _TELLING * telling.max()]
    among = np.ix_(kept, kept)
    ratios, axes = eigh(between[among], within[among] + _RIDGE * np.eye(len(kept)))
    projection = np.zeros((len(NAMES), len(kept)))
    projection[kept] = axes
    return projection[:, ratios >= min(_LEAST_RATIO, ratios.max())]


def _other(sources: Sequence[Floats], everything: Floats) -> Hmm:
    means, variances = [everything[:1] * 0], [_STRANGE * (everything.var(axis=0)[None] + 1)]
    for source in sources:
        frames = source[:: len(source) // _OTHER_FRAMES + 1]
        count = min(_OTHER_STATES, len(frames) // round(RATE) + 1)
        states = hmm.estimate(frames, clusters(frames, count)[1], count, True)
        means.append(states.means)
        variances.append(states.variances)
    staying = np.full(sum(map(len, means)), 0.5)
    return Hmm(np.vstack(means), np.vstack(variances), hmm.chain(staying, True), True)


def clusters(points: Floats, count: int) -> tuple[Floats, Indices]:
    """k-means, seeded: the centres, and each point's. Equal points may make them fewer."""
    from sklearn.cluster import KMeans

    fitted = KMeans(min(count, len(np.unique(points, axis=0))), n_init=2, random_state=0)
    fitted.fit(points)
    return fitted.cluster_centers_, fitted.labels_.astype(np.intp)
