"""What made-up raters answer."""

from random import Random
from typing import Any

import numpy as np
import pandas as pd

from analysis.vectors import FEATURES, feature_table
from studies.models import Role, Study, Trial
from studies.questions import Agreement, Bipolar, Multiple, Question, Single, Slider, Text
from studies.readiness import responses

Raw = dict[str, Any]

# The feature that each of the templates' scales follows, and in which direction.
_SCALES = {
    "cue_power": ("Acc-ThreeD-Hands.Hips", 1),
    "cue_fluidity": ("Acc-Flexion-Elbows", -1),
    "cue_speed": ("Speed-ThreeD-Lhand.RHand", 1),
    "cue_arm_quantity": ("STD-ThreeD-Hands.Hips", 1),
    "cue_arm_regularity": ("Acc-Lateral-Arms", -1),
    "cue_openness": ("Post-ThreeD-Lelbow.Relbow", 1),
    "cue_leaning": ("Post-Forward-TorsoHead", 1),
    "cue_straightness": ("Post-Downward.Flexion-Head", -1),
    "valence": ("Post-Downward.Flexion-Head", -1),
    "arousal": ("Speed-ThreeD-Hands.Hips", 1),
}
_DOES_NOT_KNOW = 0.03


def _answer(question: Question, seen: str | None, level: float, random: Random) -> Raw:
    """`seen` is the option that the rater perceives, and `level` their place on a scale, 0 to 1."""

    def near(share: float, points: range) -> int:
        return points[round(min(1, max(0, random.gauss(share, 0.17))) * (len(points) - 1))]

    if isinstance(question, Bipolar | Slider):
        return {question.key: near(level, question.POINTS)}
    if isinstance(question, Text):
        return {f"{question.key}_text": "A simulated answer"}
    values = [value for _, value in question.items]
    seen = seen if seen in values else random.choice(values)
    if isinstance(question, Single):
        return {question.key: seen}
    if isinstance(question, Multiple):
        return {name: value == seen for name, value in question.items}
    assert isinstance(question, Agreement)
    return {name: near(0.85 if v == seen else 0.25, range(1, 6)) for name, v in question.items}


def at_random(questions: list[Question], random: Random) -> Raw:
    return {k: v for q in questions for k, v in _answer(q, None, random.random(), random).items()}


class Eye:
    """A careful rater sees a clip as it was meant, or as an emotion that moves alike."""

    def __init__(self, study: Study, random: Random) -> None:
        self._design = study.plan
        segment = "stimulus__segment"
        items = study.items.order_by(segment)
        intended = dict(items.values_list(segment, f"{segment}__emotion__name"))
        drawn = items.exclude(**{f"{segment}__recording__motion_digest": ""})
        moving = list(dict.fromkeys(drawn.values_list(segment, flat=True)))
        features = pd.DataFrame(
            feature_table(moving, lambda *_: None), moving, list(FEATURES.names)
        )
        ranks = {
            key: (sign * features[name]).rank(pct=True) for key, (name, sign) in _SCALES.items()
        }
        levels = pd.DataFrame(ranks).reindex(list(intended)).fillna(0.5)
        typical = levels.groupby(pd.Series(intended).fillna("")).mean()
        distances = ((levels.to_numpy()[:, None] - typical.to_numpy()) ** 2).sum(axis=2)
        self._emotions: list[str] = list(typical.index)
        self._likeness = dict(zip(intended, np.exp(-6 * distances).tolist(), strict=True))
        self._levels: dict[Any, dict[Any, float]] = levels.to_dict("index")
        self._intended = intended
        self._clarity = {clip: random.uniform(0.15, 0.9) for clip in intended}

    def careful(self, trial: Trial, random: Random) -> Raw:
        clip, raw = trial.stimulus.segment_id, dict[str, Any]()
        seen = random.choices(self._emotions, self._likeness[clip])[0]
        if random.random() < self._clarity[clip] or trial.role == Role.GOLD:
            seen = self._intended[clip]
        for question in self._design.questions:
            raw |= _answer(question, seen, self._levels[clip].get(question.key, 0.5), random)
            if trial.role == Role.RATING:
                raw[f"{question.key}_dont_know"] = random.random() < _DOES_NOT_KNOW
        timing = self._timing(trial, random.lognormvariate(7.4, 0.3), random)
        return {**raw, **trial.item.expected, "instructed": trial.instructed, "_playback": timing}

    def careless(self, trial: Trial, random: Random) -> Raw:
        """They answer at random, and miss every instruction."""
        raw = at_random(self._design.questions, random)
        while trial.item.expected and trial.item.expected.items() <= raw.items():
            raw = at_random(self._design.questions, random)
            if random.random() < 0.05:  # a question with one option cannot be missed
                break
        wrong = (trial.instructed or 0) % 5 + 1
        return raw | {"instructed": wrong, "_playback": self._timing(trial, 150, random)}

    def _timing(self, trial: Trial, ms_a_response: float, random: Random) -> dict[str, int]:
        return {
            "watch_ms": round(1000 * (trial.stimulus.duration or 0)),
            "answer_ms": round(ms_a_response * responses(self._design.questions)),
            "replays": int(random.random() < 0.2),
        }
