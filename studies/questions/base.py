"""What all types of question share."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Annotated, ClassVar

from pydantic import Field, field_validator

from labs.errors import InputError
from studies.languages import Words
from studies.questions.columns import Answers, Column
from studies.validated import Validated

Raw = Mapping[str, object]
Line = Annotated[str, Field(min_length=1, max_length=200)]
MAX_OTHER = 200  # characters


class Unanswered(InputError):
    """The page asks for every answer, so only another client can cause this."""

    def __init__(self, prompt: str) -> None:
        super().__init__(f"Please answer “{prompt}”.")


def ticked(raw: Raw, name: str) -> bool:
    return raw.get(name) in (True, "on")


def whole(raw: Raw, name: str, allowed: range, prompt: str) -> int:
    value = str(raw.get(name))
    if not re.fullmatch("[0-9]{1,3}", value) or int(value) not in allowed:
        raise Unanswered(prompt)
    return int(value)


def typed(raw: Raw, name: str, most: int) -> str:
    text = raw.get(name) or ""
    if not isinstance(text, str) or len(text) > most:
        raise InputError(f"Please keep your text to {most} characters.")
    # PostgreSQL's JSON holds neither NUL nor half a surrogate pair.
    return text.encode(errors="replace").decode().replace("\0", "").strip()


class BaseQuestion(Validated):
    NAME: ClassVar[str]

    key: str = Field(
        title="Column name",
        pattern="^[a-z][a-z0-9_]*$",
        max_length=40,
        description="In the data. Lower-case letters, digits and underscores.",
    )
    prompt: Line = Field(title="Question")
    help: str = Field(default="", title="Explanation", max_length=500)

    def columns(self) -> list[Column]:
        """What may be analysed and released. Free text is never among them."""
        return []

    def text_names(self) -> list[str]:
        return []

    def clean(self, raw: Raw) -> Answers:
        raise NotImplementedError

    def scores(self, answers: Answers) -> dict[str, float]:
        """The answer as numbers from 0 to 1, to compare raters by."""
        return {}

    def instruction(self, words: Words, random: Random) -> tuple[str, Answers] | None:
        """What a catch clip could ask for, and the answers that obey it."""
        return None


class Closed(BaseQuestion):
    """A question with set answers."""

    dont_know: bool = Field(default=False, title="Offer “I don't know”")

    def own_columns(self) -> list[Column]:
        raise NotImplementedError

    def own_answers(self, raw: Raw) -> Answers:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        unsure = Column(f"{self.key}_dont_know", "boolean", f"{self.prompt}: did not know")
        return self.own_columns() + [unsure] * self.dont_know

    def clean(self, raw: Raw) -> Answers:
        name = f"{self.key}_dont_know"
        if self.dont_know and ticked(raw, name):
            return {**dict.fromkeys(column.name for column in self.own_columns()), name: True}
        return self.own_answers(raw) | ({name: False} if self.dont_know else {})


class Scale(Closed):
    """One number between two opposites."""

    POINTS: ClassVar[range]

    low: Line = Field(title="Left end")
    high: Line = Field(title="Right end")

    def own_columns(self) -> list[Column]:
        ends = f"{self.POINTS[0]} ({self.low}) to {self.POINTS[-1]} ({self.high})"
        return [Column(self.key, "integer", f"{self.prompt}: {ends}")]

    def own_answers(self, raw: Raw) -> Answers:
        return {self.key: whole(raw, self.key, self.POINTS, self.prompt)}

    def scores(self, answers: Answers) -> dict[str, float]:
        return shares(answers, [self.key], self.POINTS)

    def instruction(self, words: Words, random: Random) -> tuple[str, Answers]:
        end, point = random.choice([(self.low, self.POINTS[0]), (self.high, self.POINTS[-1])])
        return words["catch_end"].format(question=self.prompt, end=end), {self.key: point}


def shares(answers: Answers, names: Sequence[str], points: range) -> dict[str, float]:
    given = {name: value for name in names if isinstance(value := answers[name], int)}
    return {name: (value - points[0]) / (len(points) - 1) for name, value in given.items()}


class Listed(Closed):
    """A question about a list of things, such as emotions."""

    options: list[Line] = Field(
        title="Options",
        min_length=1,
        max_length=60,
        description="One a line. To word one differently for raters, write: anger = Colère",
    )
    other: bool = Field(default=False, title="Offer “Something else”, with a text box")

    @field_validator("options")
    @classmethod
    def _distinct(cls, options: list[str]) -> list[str]:
        values = [_parts(option)[0].casefold() for option in options]
        if len(set(values)) < len(values) or "" in values:
            raise ValueError("each option needs a name of its own")
        return options

    @cached_property
    def choices(self) -> list[tuple[str, str, str]]:
        """Each option's column, its name in the data, and its wording for raters."""
        taken = {f"{self.key}_{suffix}" for suffix in ("dont_know", "other", "other_text")}
        found = []
        for value, wording in map(_parts, self.options):
            column = f"{self.key}_" + re.sub(r"\W+", "_", value.lower()).strip("_")
            while column in taken:
                column += "_"
            taken.add(column)
            found.append((column, value, wording))
        return found

    @property
    def items(self) -> list[tuple[str, str]]:
        return [(column, value) for column, value, _ in self.choices]

    def columns(self) -> list[Column]:
        other = Column(f"{self.key}_other", "boolean", f"{self.prompt}: named something else")
        return super().columns() + [other] * self.other

    def text_names(self) -> list[str]:
        return [f"{self.key}_other_text"] * self.other

    def other_text(self, raw: Raw) -> str:
        return typed(raw, f"{self.key}_other_text", MAX_OTHER) if self.other else ""

    def clean(self, raw: Raw) -> Answers:
        text = self.other_text(raw)
        other: Answers = {f"{self.key}_other": bool(text), f"{self.key}_other_text": text}
        return super().clean(raw) | (other if self.other else {})

    def chosen(self, answers: Answers) -> list[str]:
        """The options that the rater perceived."""
        raise NotImplementedError


def _parts(option: str) -> tuple[str, str]:
    value, _, wording = (part.strip() for part in option.partition(" = "))
    return value, wording or value[:1].upper() + value[1:]
