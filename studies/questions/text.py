"""Free text. It may name anyone, so it is no column of a release."""

from typing import Literal

from pydantic import Field

from studies.questions.base import BaseQuestion, Raw, Unanswered, typed
from studies.questions.columns import Answers

MAX_TEXT = 2000  # characters


class Text(BaseQuestion):
    NAME = "Free text"
    type: Literal["text"] = "text"
    required: bool = Field(default=False, title="An answer is required")

    def text_names(self) -> list[str]:
        return [f"{self.key}_text"]

    def clean(self, raw: Raw) -> Answers:
        text = typed(raw, f"{self.key}_text", MAX_TEXT)
        if self.required and not text:
            raise Unanswered(self.prompt)
        return {f"{self.key}_text": text}
