"""One or more of several options."""

from random import Random
from typing import Literal

from studies.languages import Words
from studies.questions.base import Listed, Raw, Unanswered, shares, ticked
from studies.questions.columns import Answers, Column


class Multiple(Listed):
    NAME = "Multiple choice"
    type: Literal["multiple"] = "multiple"

    def own_columns(self) -> list[Column]:
        return [Column(name, "boolean", f"{self.prompt}: {value}") for name, value in self.items]

    def own_answers(self, raw: Raw) -> Answers:
        answers: Answers = {name: ticked(raw, name) for name, _ in self.items}
        if not any(answers.values()) and not self.other_text(raw):
            raise Unanswered(self.prompt)
        return answers

    def scores(self, answers: Answers) -> dict[str, float]:
        return shares(answers, [name for name, _ in self.items], range(2))

    def chosen(self, answers: Answers) -> list[str]:
        return [value for name, value in self.items if answers[name]]

    def instruction(self, words: Words, random: Random) -> tuple[str, Answers]:
        column, _, wording = random.choice(self.choices)
        text = words["catch_one"].format(question=self.prompt, option=wording)
        return text, {name: name == column for name, _ in self.items}
