"""What a study says and asks. It is stored as JSON and frozen at launch."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from studies.questions import Agreement, Bipolar, Question, question_from
from studies.questions.columns import Answers, Column


@dataclass(frozen=True)
class Design:
    consent: str  # Markdown, as are the next two
    instructions: str
    debriefing: str
    questions: list[Question]
    name_action: bool = True

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "questions": [question_from(each) for each in data["questions"]]})

    def dump(self) -> dict[str, Any]:
        return asdict(self)

    def columns(self) -> list[Column]:
        return [column for question in self.questions for column in question.columns()]

    def clean(self, raw: Mapping[str, object]) -> Answers:
        return {k: v for question in self.questions for k, v in question.clean(raw).items()}

    @property
    def emotion_scales(self) -> dict[str, str]:
        """Each rated emotion's column."""
        agreements = (q for q in self.questions if isinstance(q, Agreement))
        return {label: name for question in agreements for name, label in question.items}

    @property
    def cues(self) -> list[Bipolar]:
        return [question for question in self.questions if isinstance(question, Bipolar)]


# Fourati 8.2.7: name, prompt, the two ends, and what is meant.
_CUES = (
    ("power", "Power", "Very light", "Very strong", "How much force goes into the movement."),
    ("fluidity", "Fluidity", "Very jerky", "Very smooth", "How well the movement flows."),
    ("speed", "Speed", "Very slow", "Very fast", "How quickly the body moves."),
    (
        "arm_quantity",
        "Amount of arm movement",
        "Not moving",
        "Moving a lot",
        "How much the arms do.",
    ),
    (
        "arm_regularity",
        "Regularity of arm movement",
        "Very irregular",
        "Very regular",
        "Whether the arms keep to one pattern and pace.",
    ),
    (
        "openness",
        "Openness",
        "Very contracted",
        "Very expanded",
        "How much room the arms and legs take up.",
    ),
    ("leaning", "Leaning", "Backward", "Forward", "Which way the trunk tilts."),
    (
        "straightness",
        "Straightness",
        "Very collapsed",
        "Very straight",
        "Whether head, back and knees are bent or upright.",
    ),
)

_CONSENT = """\
You are invited to take part in research on how people read emotion from body movement. You will \
watch short, silent clips of an animated figure and answer questions about each.

We keep your answers and the time at which you gave them. We do not keep your name or your network \
address. Your answers may be published for other researchers, under a random code.

Taking part is voluntary. You can stop at any moment by closing this page."""

_INSTRUCTIONS = """\
Each clip shows a figure that repeats a person's movement. It has no face, so go by the body.

1. Watch the clip to its end. You can replay it as often as you like.
2. Say how far you agree that the figure expresses each emotion. It may show several, or none.
3. Describe the movement on the scales below the emotions.

There are no right or wrong answers. If you reload the page, you carry on where you were."""


def emilya(emotions: Iterable[str]) -> Design:
    """The protocol of Fourati 8.2, with the corpus's own emotions."""
    items, taken = [], {"emotion_dont_know", "emotion_other", "emotion_other_text"}
    for emotion in emotions:
        name = "emotion_" + re.sub(r"\W+", "_", emotion).strip("_")
        while name in taken:
            name += "_"
        taken.add(name)
        items.append([name, emotion])
    questions: list[Question] = [Agreement("emotion", "The figure expresses", items)]
    questions += [Bipolar(f"cue_{name}", *wording) for name, *wording in _CUES]
    return Design(_CONSENT, _INSTRUCTIONS, "Thank you for taking part.", questions)
