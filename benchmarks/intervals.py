"""How often the report's 95 % intervals hold the truth, on simulated studies."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.perception.agreement import fleiss, icc, krippendorff
from analysis.perception.confusion import unbiased_influences
from analysis.perception.intervals import Clusters, Estimates, Floats, difference, means, rates
from analysis.perception.regression import multinomial
from benchmarks.known_effects import CONDITION_EFFECT, Crowd

Check = Callable[[str, Estimates, Any], None]

STUDIES = 1000
_SMALL = Crowd(actors=6, emotions=4, takes=4, panel=10, load=16)
DESIGNS = {
    "emilya": Crowd(),
    "six_actors": _SMALL,
    "uneven_actors": replace(_SMALL, actors=8, uneven=True),
    "few_raters": replace(_SMALL, actors=20, takes=2, panel=12, load=160, rater=0.7),
    "alike_actors": replace(_SMALL, actors=12, actor=0, actor_emotion=0.1),
}


def _check_agreement(
    crowd: Crowd, frame: pd.DataFrame, score: Floats, clusters: Clusters, check: Check
) -> None:
    """A score above zero names the last emotion, and any other the first."""
    single = icc(score, frame["clip"], frame["rater"], clusters).loc[["1,1", "2,1"]]
    value, low, high = single.to_numpy().T
    check("icc", replace(Estimates.unknown(), value=value, low=low, high=high), crowd.reliability)
    check("kappa", fleiss(score > 0, frame["clip"], clusters), crowd.kappa)
    emotion, last = frame["intended"].to_numpy(), crowd.emotions - 1
    named, recall = np.where(score > 0, last, 0), crowd.hit_rates[-1]
    precision = recall / crowd.hit_rates.sum()
    check("precision", rates(emotion == last, clusters, np.where(score > 0, 0, -1)), precision)
    pulls = unbiased_influences(pd.DataFrame(np.eye(crowd.emotions)[named]), frame["intended"])
    check("unbiased_hit_rate", rates(pulls[last], clusters), recall * precision)


def coverage(crowd: Crowd, studies: int, seed: int = 0) -> dict[str, float]:
    random = np.random.default_rng(seed)
    held: dict[str, list[float]] = defaultdict(list)

    def check(name: str, found: Estimates, truth: Any) -> None:
        held[name].append(np.mean((found.low.ravel() <= truth) & (truth <= found.high.ravel())))

    for study in range(studies):
        frame = crowd.layout(random)
        clusters, emotion = Clusters.of(frame), frame["intended"].to_numpy()
        score = crowd.effects[emotion] + crowd.noise(frame, random)
        by_emotion = clusters, emotion, crowd.emotions
        check("mean", means(score, *by_emotion), crowd.effects)
        check("hit_rate", rates(score > 0, *by_emotion), crowd.hit_rates)
        weights = np.bincount(emotion) / len(emotion)
        check("overall_hit_rate", rates(score > 0, clusters), crowd.hit_rates @ weights)
        sides = {
            "contrast_between_raters": frame["rater"].to_numpy() % 2,
            "contrast_within_raters": random.integers(0, 2, len(frame)),
        }
        for name, side in sides.items():
            actor = frame["actor"].to_numpy()
            effect = random.normal(CONDITION_EFFECT, crowd.actor_emotion / 2, crowd.actors)[actor]
            check(name, difference(score + side * effect, clusters, side), CONDITION_EFFECT)
        check("alpha", krippendorff(score, frame["clip"], "interval", clusters), crowd.reliability)
        _check_agreement(crowd, frame, score, clusters, check)
        naive = Clusters((np.arange(len(frame)),), by_actor=False)
        check("mean_if_independent", means(score, naive, emotion, crowd.emotions), crowd.effects)
        if study * len(frame) < 1_000_000:
            # Normal scores of equal variance make the multinomial model true, with these slopes.
            slopes = (crowd.effects[1:] - crowd.effects[0]) / crowd.variance
            outcome = frame["intended"].astype(str)
            fit = multinomial(pd.DataFrame({"score": score}), outcome, "0", clusters)
            check("slope", fit.slopes, slopes)
    return {name: round(float(np.mean(shares)), 3) for name, shares in held.items()}


def run() -> dict[str, Any]:
    with threadpool_limits(1):
        found = {name: coverage(crowd, STUDIES) for name, crowd in DESIGNS.items()}
    table = pd.DataFrame(found)
    print(table.to_string())
    ours = table.drop("mean_if_independent").to_numpy()
    return {"lowest": float(ours.min()), "highest": float(ours.max()), **found}
