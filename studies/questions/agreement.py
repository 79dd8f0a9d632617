"""Several statements, each on an agreement scale (Fourati 8.2.5 and 8.2.6)."""

from random import Random
from typing import Literal

from studies.languages import Words
from studies.questions.base import Listed, Raw, shares, whole
from studies.questions.columns import Answers, Column

POINTS = range(1, 6)
UNDECIDED = 3


class Agreement(Listed):
    NAME = "Agreement matrix"
    type: Literal["agreement"] = "agreement"

    def own_columns(self) -> list[Column]:
        scale = "1 (strongly disagree) to 5 (strongly agree)"
        return [Column(name, "integer", f"{self.prompt} {v}: {scale}") for name, v in self.items]

    def own_answers(self, raw: Raw) -> Answers:
        return {name: whole(raw, name, POINTS, wording) for name, _, wording in self.choices}

    def scores(self, answers: Answers) -> dict[str, float]:
        return shares(answers, [name for name, _ in self.items], POINTS)

    def chosen(self, answers: Answers) -> list[str]:
        return [value for name, value in self.items if int(answers[name] or 0) > UNDECIDED]

    def instruction(self, words: Words, random: Random) -> tuple[str, Answers]:
        # Not "undecided", which is what someone who does not watch is likeliest to choose.
        point = random.choice([4, 5])
        text = words["catch_all"].format(question=self.prompt, level=words[f"agree_{point}"])
        return text, {name: point for name, _ in self.items}
