"""One of several options."""

from random import Random
from typing import Literal

from studies.languages import Words
from studies.questions.base import Listed, Raw, Unanswered
from studies.questions.columns import Answers, Column


class Single(Listed):
    NAME = "Single choice"
    type: Literal["single"] = "single"

    def own_columns(self) -> list[Column]:
        options = ", ".join(value for _, value in self.items)
        return [Column(self.key, "string", f"{self.prompt}: one of {options}")]

    def other_text(self, raw: Raw) -> str:
        """Something else stands in place of an option, never beside one."""
        return "" if raw.get(self.key) else super().other_text(raw)

    def own_answers(self, raw: Raw) -> Answers:
        if self.other_text(raw):
            return {self.key: None}
        for _, value in self.items:
            if value == raw.get(self.key):
                return {self.key: value}
        raise Unanswered(self.prompt)

    def scores(self, answers: Answers) -> dict[str, float]:
        given = answers[self.key]
        return {name: float(value == given) for name, value in self.items} if given else {}

    def chosen(self, answers: Answers) -> list[str]:
        return [value for _, value in self.items if value == answers[self.key]]

    def instruction(self, words: Words, random: Random) -> tuple[str, Answers]:
        _, value, wording = random.choice(self.choices)
        return words["catch_one"].format(question=self.prompt, option=wording), {self.key: value}
