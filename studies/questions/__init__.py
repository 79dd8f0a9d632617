"""The types of question. Each is one module here, one template, and one line in `TYPES`."""

from collections.abc import Mapping
from typing import Any

from studies.questions.agreement import Agreement
from studies.questions.bipolar import Bipolar

__all__ = ["TYPES", "Agreement", "Bipolar", "Question", "question_from"]

Question = Agreement | Bipolar

TYPES: dict[str, type[Question]] = {"agreement": Agreement, "bipolar": Bipolar}


def question_from(data: Mapping[str, Any]) -> Question:
    return TYPES[data["type"]](**data)
