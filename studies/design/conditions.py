"""What may vary between showings of one clip."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Literal, Self

from pydantic import Field, model_validator

from studies.avatar.style import Style
from studies.questions.base import Line
from studies.validated import Validated

Condition = dict[str, str]  # each factor's level
NO_CONTEXT = "(none)"
MOST_LEVELS = 8


class Factor(Validated):
    name: Literal["display", "viewpoint", "context"]
    levels: list[Line] = Field(min_length=2, max_length=MOST_LEVELS)
    within: bool = True  # each rater meets every level; otherwise only one

    @model_validator(mode="after")
    def _usable(self) -> Self:
        looks = {styled(Style(), {self.name: level}) for level in self.levels}
        if len(set(self.levels) if self.name == "context" else looks) < len(self.levels):
            raise ValueError(f"a {self.name} is listed twice")
        return self


def styled(style: Style, condition: Mapping[str, str]) -> Style:
    try:
        angle = float(condition.get("viewpoint", style.angle))
    except ValueError:
        raise ValueError(f"the viewpoint '{condition['viewpoint']}' is no number") from None
    return replace(style, display=condition.get("display", style.display), angle=angle)


def crossed(factors: Sequence[Factor]) -> list[Condition]:
    """Every combination of levels. Without factors, that is one empty condition."""
    names = [factor.name for factor in factors]
    return [dict(zip(names, each, strict=True)) for each in product(*(f.levels for f in factors))]
