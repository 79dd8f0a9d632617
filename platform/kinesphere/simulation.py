"""Made-up raters, who take a study over HTTP as a browser does.

They cannot see, so they look up each clip's label and features in the database. Their answers
exercise the chain and say nothing about people.
"""

import json
import re
from collections.abc import Callable
from http.cookiejar import CookieJar
from random import Random
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import numpy as np
import pandas as pd
from django.urls import reverse

from analysis.vectors import FEATURES, feature_table
from studies.design import Design
from studies.models import Pool, Study, Trial

# The feature that each cue follows, and in which direction.
_CUES = {
    "cue_power": ("Acc-ThreeD-Hands.Hips", 1),
    "cue_fluidity": ("Acc-Flexion-Elbows", -1),
    "cue_speed": ("Speed-ThreeD-Lhand.RHand", 1),
    "cue_arm_quantity": ("STD-ThreeD-Hands.Hips", 1),
    "cue_arm_regularity": ("Acc-Lateral-Arms", -1),
    "cue_openness": ("Post-ThreeD-Lelbow.Relbow", 1),
    "cue_leaning": ("Post-Forward-TorsoHead", 1),
    "cue_straightness": ("Post-Downward.Flexion-Head", -1),
}
_DOES_NOT_KNOW = 0.03


class Eye:
    """How made-up raters see a study's clips: as intended, or as an emotion that moves alike."""

    def __init__(self, study: Study, random: Random) -> None:
        self._design, self._random = Design.load(study.design), random
        clips = pd.DataFrame(
            study.stimuli.order_by("pk").values_list("pk", "segment", "segment__emotion__name"),
            columns=["stimulus", "segment", "emotion"],
        ).set_index("stimulus")
        values = feature_table(clips["segment"].tolist(), lambda *_: None)
        features = pd.DataFrame(values, clips.index, list(FEATURES.names))
        ranks = {cue: (sign * features[name]).rank(pct=True) for cue, (name, sign) in _CUES.items()}
        self._cues = 1 + 4 * pd.DataFrame(ranks).fillna(0.5)
        self._intended = clips["emotion"]
        self._typical = self._cues.groupby(self._intended).mean()
        self._clarity = {stimulus: random.uniform(0.15, 0.9) for stimulus in clips.index}

    def answers(self, stimulus: int) -> dict[str, Any]:
        random, cues = self._random, self._cues.T[stimulus]
        likeness = np.exp(-((self._typical - cues) ** 2).sum(axis=1) / 2)
        seen = random.choices(list(likeness.index), list(likeness))[0]
        if random.random() < self._clarity[stimulus]:
            seen = self._intended[stimulus]
        answers: dict[str, Any] = {"emotion_dont_know": random.random() < _DOES_NOT_KNOW}
        for emotion, column in self._design.emotion_scales.items():
            answers[column] = self._point(4.4 if emotion == seen else 2)
        return answers | {cue.key: self._point(cues.get(cue.key, 3)) for cue in self._design.cues}

    def _point(self, mean: float) -> int:
        return min(5, max(1, round(self._random.gauss(mean, 0.7))))


def _take_study(entry: str, eye: Eye) -> int:
    """How many clips one rater rated: none if the study was full."""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def fetch(address: str, body: bytes | None = None) -> tuple[str, bytes]:
        with browser.open(Request(address, body), timeout=60) as response:
            return response.url, response.read()

    csrf = re.findall(rb'name="csrfmiddlewaretoken" value="(\w+)"', fetch(entry)[1])[0]
    session, _ = fetch(entry, urlencode({"csrfmiddlewaretoken": csrf, "consent": "on"}).encode())
    if session == entry:
        return 0
    trials = Trial.objects.filter(participant__token=session.split("/")[-2])
    stimuli = list(trials.order_by("position").values_list("stimulus", flat=True))
    state = json.loads(fetch(f"{session}state")[1])
    for stimulus in stimuli:
        trial = state["trials"][0]
        fetch(session + trial["video"])
        answers = json.dumps(eye.answers(stimulus)).encode()
        state = json.loads(fetch(session + trial["answer"], answers)[1])
    return len(stimuli)


def simulate(pool: Pool, url: str, progress: Callable[[int, int], None], seed: int = 0) -> None:
    """Send raters to the server at `url`, one after another, until the pool is full."""
    assert pool.simulated
    eye, entry = Eye(pool.study, Random(seed)), url + reverse("enter", args=[pool.code])
    done, target = 0, pool.quotas.count() * pool.study.ratings_per_clip
    while done < target and (rated := _take_study(entry, eye)):
        done += rated
        progress(done, target)
