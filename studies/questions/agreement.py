"""Several statements, each on an agreement scale (Fourati 8.2.5 and 8.2.6)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from labs.errors import InputError
from studies.questions.columns import Answers, Column, point

MAX_TEXT = 200


@dataclass(frozen=True)
class Agreement:
    LEVELS: ClassVar = ("Strongly disagree", "Disagree", "Undecided", "Agree", "Strongly agree")

    key: str
    prompt: str
    items: list[list[str]]  # each statement's column name and label
    type: str = "agreement"

    def columns(self) -> list[Column]:
        scale = "1 (strongly disagree) to 5 (strongly agree); empty where the rater did not know"
        return [
            *(
                Column(name, "integer", f"{self.prompt} {label}: {scale}")
                for name, label in self.items
            ),
            Column(f"{self.key}_dont_know", "boolean", "The rater chose “I don't know”"),
            Column(f"{self.key}_other", "boolean", "The rater named something not on the list"),
        ]

    def clean(self, raw: Mapping[str, object]) -> Answers:
        """The other label's text is kept beside the columns, since it may name anyone."""
        unsure = raw.get(f"{self.key}_dont_know") in (True, "on")
        other = raw.get(f"{self.key}_other_text") or ""
        if not isinstance(other, str) or len(other) > MAX_TEXT:
            raise InputError(f"Please keep “Something else” to {MAX_TEXT} characters of text.")
        # PostgreSQL's JSON holds neither NUL nor half a surrogate pair.
        other = other.encode(errors="replace").decode().replace("\0", "").strip()
        return {
            **{name: None if unsure else point(raw, name, label) for name, label in self.items},
            f"{self.key}_dont_know": unsure,
            f"{self.key}_other": bool(other),
            f"{self.key}_other_text": other,
        }
