"""Designs to start from."""

from collections.abc import Callable, Sequence
from typing import Any

from studies.design.model import Design
from studies.languages import texts

Parts = dict[str, Any]
_AGES = ["under 25 = < 25", "25-34", "35-44", "45-54", "55-64", "65+"]
_WORDING = ("prompt", "low", "high", "help")


def _scales(kind: str, prefix: str, wordings: dict[str, list[str]]) -> list[Parts]:
    return [
        {"type": kind, "key": prefix + name, **dict(zip(_WORDING, wording, strict=True))}
        for name, wording in wordings.items()
    ]


def _emotion(kind: str, prompt: str, emotions: Sequence[str], escapes: bool) -> Parts:
    offered = {"other": escapes, "dont_know": escapes}
    return {"type": kind, "key": "emotion", "prompt": prompt, "options": emotions, **offered}


def _emilya(text: Parts, emotions: Sequence[str]) -> Parts:
    """The protocol of Fourati 8.2."""
    questions = [
        _emotion("agreement", text["expresses"], emotions, escapes=True),
        *_scales("bipolar", "cue_", text["cues"]),
    ]
    return {"questions": questions, "label_key": "emotion", "context": text["context"]}


def _forced_choice(text: Parts, emotions: Sequence[str]) -> Parts:
    question = _emotion("single", text["which"], emotions, escapes=False)
    return {"questions": [question], "label_key": "emotion", "clips_per_rater": 40}


def _valence_arousal(text: Parts, emotions: Sequence[str]) -> Parts:
    return {"questions": _scales("slider", "", text["dimensions"]), "clips_per_rater": 40}


TEMPLATES: dict[str, tuple[str, Callable[[Parts, Sequence[str]], Parts]]] = {
    "emilya": ("Emilya: agreement with each emotion, and eight body cues", _emilya),
    "forced-choice": ("Forced choice: one emotion a clip", _forced_choice),
    "valence-arousal": ("Valence and arousal: two sliders", _valence_arousal),
}


def from_template(name: str, emotions: Sequence[str], language: str = "en") -> Design:
    text = texts(language)["template"]
    demographics = [
        {"type": "single", "key": key, "prompt": text[key], "options": options, "dont_know": True}
        for key, options in (("age", _AGES), ("gender", text["genders"]))
    ]
    shared = {key: text[key] for key in ("consent", "instructions", "debriefing")}
    own = TEMPLATES[name][1](text, emotions)
    return Design.load({"language": language, "demographics": demographics, **shared, **own})
