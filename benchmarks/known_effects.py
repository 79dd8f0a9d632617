"""Simulated studies whose true effects are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from analysis.perception.ratings import Question, Ratings

EMOTIONS = ["anger", "anxiety", "joy", "neutral", "panic fear", "pride", "sadness", "shame"]
CUES = [
    "power",
    "fluidity",
    "speed",
    "quantity",
    "regularity",
    "openness",
    "leaning",
    "straightness",
]
CONDITION_EFFECT = 0.3


@dataclass(frozen=True)
class Crowd:
    """The standard deviations are in units of one rating's own noise."""

    actors: int = 12
    emotions: int = 8
    takes: int = 7  # of each emotion by each actor
    panel: int = 24  # ratings a clip
    load: int = 16  # clips a rater
    rater: float = 0.5
    rater_emotion: float = 0.3
    clip: float = 0.5
    actor: float = 0.3
    actor_emotion: float = 0.5
    uneven: bool = False  # some actors have three times the clips of others

    @property
    def effects(self) -> np.ndarray:
        """Each emotion's true mean score."""
        return np.linspace(-1.5, 1.5, self.emotions)

    @property
    def variance(self) -> float:
        parts = self.rater, self.rater_emotion, self.clip, self.actor, self.actor_emotion, 1
        return float(np.square(parts).sum())

    @property
    def hit_rates(self) -> np.ndarray:
        """How often each emotion's score is above zero."""
        return np.asarray(ndtr(self.effects / np.sqrt(self.variance)))

    @property
    def reliability(self) -> float:
        """The share of the scores' variance that belongs to the clips."""
        of_clips = self.effects.var() + self.clip**2 + self.actor**2 + self.actor_emotion**2
        return float(of_clips / (self.effects.var() + self.variance))

    @cached_property
    def kappa(self) -> float:
        """Fleiss's, on whether a score is above zero."""
        shared = self.clip**2 + self.actor**2 + self.actor_emotion**2
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        levels = self.effects[:, None] + np.sqrt(shared) * nodes
        above, share = ndtr(levels / np.sqrt(self.variance - shared)), self.hit_rates.mean()
        apart = (above * (1 - above) @ weights).mean() / weights.sum()
        return float(1 - apart / (share * (1 - share)))

    def layout(self, random: np.random.Generator) -> pd.DataFrame:
        """Who rates what, with every column in numbers."""
        takes = np.full(self.actors, self.takes)
        if self.uneven:
            takes = np.linspace(self.takes / 2, self.takes * 3 / 2, self.actors).round().astype(int)
        actor = np.repeat(np.arange(self.actors), takes * self.emotions)
        clip = np.concatenate([random.permutation(len(actor)) for _ in range(self.panel)])
        a_round = -(-len(actor) // self.load)
        rater = np.arange(self.panel)[:, None] * a_round + np.arange(len(actor)) // self.load
        columns = {"actor": actor[clip], "intended": clip % self.emotions}
        action = clip // self.emotions % self.takes
        return pd.DataFrame({"rater": rater.ravel(), "clip": clip, **columns, "action": action})

    def noise(self, frame: pd.DataFrame, random: np.random.Generator) -> np.ndarray:
        rater, clip, actor, emotion = frame[["rater", "clip", "actor", "intended"]].to_numpy().T
        sources = (
            (self.rater, rater),
            (self.rater_emotion, rater * self.emotions + emotion),
            (self.clip, clip),
            (self.actor, actor),
            (self.actor_emotion, actor * self.emotions + emotion),
            (1, np.arange(len(frame))),
        )
        return np.asarray(sum(random.normal(0, sd, of.max() + 1)[of] for sd, of in sources))

    def emilya(self, seed: int = 0) -> Ratings:
        """Answers to Emilya's sixteen five-point scales."""
        random = np.random.default_rng(seed)
        frame = self.layout(random)
        emotion, names = frame["intended"].to_numpy(), EMOTIONS[: self.emotions]
        centres = {name: 2.2 + 1.3 * (emotion == place) for place, name in enumerate(names)}
        centres |= {cue: 3 + random.normal(0, 0.6, self.emotions)[emotion] for cue in CUES}
        answers = {
            name: np.clip(np.round(centre + 0.7 * self.noise(frame, random)), 1, 5)
            for name, centre in centres.items()
        }
        frame = frame.assign(
            **answers,
            intended=np.array(names)[emotion],
            actor="A" + frame["actor"].astype(str),
            action="action " + frame["action"].astype(str),
        )
        label = Question("Emotions", "agreement", {n: n for n in names}, (1, 5), ordinal=True)
        cues = [Question(cue, "scale", {cue: cue}, (1, 5), ordinal=True) for cue in CUES]
        return Ratings(frame, label, cues)
