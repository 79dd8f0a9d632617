"""The types of question. Each is one module here, one template, and one line in `TYPES`."""

from studies.questions.agreement import Agreement
from studies.questions.bipolar import Bipolar
from studies.questions.multiple import Multiple
from studies.questions.single import Single
from studies.questions.slider import Slider
from studies.questions.text import Text

__all__ = ["TYPES", "Agreement", "Bipolar", "Multiple", "Question", "Single", "Slider", "Text"]

Question = Agreement | Bipolar | Single | Multiple | Slider | Text

TYPES: dict[str, type[Question]] = {
    "agreement": Agreement,
    "bipolar": Bipolar,
    "single": Single,
    "multiple": Multiple,
    "slider": Slider,
    "text": Text,
}
