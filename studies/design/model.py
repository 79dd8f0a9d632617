"""The design, with every limit on it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from studies.avatar.style import Style
from studies.design.conditions import NO_CONTEXT, Factor
from studies.questions import Agreement, Multiple, Question, Single
from studies.questions.columns import Answers, Column
from studies.sampling.stopping import MAX_PANEL
from studies.validated import Validated

Questions = list[Annotated[Question, Field(discriminator="type")]]
MAX_CONDITIONS = 24
# The columns that stand beside the answers in tables of ratings.
RESERVED = {
    *("rater", "clip", "item", "stimulus", "segment", "position", "role", "pool", "excluded"),
    *("actor", "intended", "action", "condition", "display", "viewpoint", "context"),
    *("synthetic", "simulated", "instructed", "valid", "rated_at", "check_passed"),
}


class Design(Validated):
    language: Literal["en", "fr", "de"] = Field(
        default="en",
        title="Language of buttons and messages",
        description="Your own texts stay as typed.",
    )
    consent: str = Field(
        title="Consent",
        min_length=1,
        max_length=20_000,
        description="Markdown. Add who runs the study, their address and your ethics approval.",
    )
    minimum_age: int = Field(default=18, title="Minimum age", ge=13, le=99)
    withdrawal_days: int = Field(
        default=14,
        title="Days in which to withdraw",
        ge=1,
        le=3650,
        description="The consent page states the date.",
    )
    instructions: str = Field(title="Instructions", min_length=1, max_length=20_000)
    debriefing: str = Field(default="", title="Debriefing", max_length=20_000)
    context: str = Field(
        default="",
        title="Context line",
        max_length=200,
        description="Shown under each clip. {action} stands for the name of its action.",
    )

    questions: Questions = Field(min_length=1, max_length=50)
    label_key: str = ""  # the question whose options are emotions
    demographics: Questions = Field(default=[], max_length=30)

    style: dict[str, Any] = Field(default={}, validate_default=True)
    factors: list[Factor] = []

    allocation: Literal["balanced", "blocks", "adaptive"] = Field(
        default="balanced", title="Allocation"
    )
    ratings_per_clip: int = Field(
        default=24,
        title="Ratings a clip",
        ge=1,
        le=1000,
        description="In each condition and pool. Where allocation is adaptive, it is the most "
        "that a clip gets: 32 labels about as well as a fixed 24, with far fewer ratings.",
    )
    first_ratings: int = Field(
        default=3,
        title="Ratings that every clip gets, if adaptive",
        ge=3,
        le=MAX_PANEL,
        description="Agreement and vote shares are taken from these alone.",
    )
    clips_per_rater: int = Field(default=16, title="Clips a rater", ge=1, le=500)
    reservation_minutes: int = Field(
        default=30,
        title="Minutes of silence after which a rater's clips go to others",
        ge=5,
        le=1440,
    )

    instructed_checks: int = Field(
        default=1,
        title="Instructed responses",
        ge=0,
        le=10,
        description="An extra row among the questions that names the answer to give.",
    )
    catch_clips: int = Field(
        default=1,
        title="Catch clips",
        ge=0,
        le=5,
        description="They start like any clip, then show an instruction inside the video.",
    )
    repeats: int = Field(default=0, title="Clips shown a second time", ge=0, le=20)
    failures_to_exclude: int = Field(
        default=2,
        title="Failed checks that exclude a rater",
        ge=1,
        le=15,
        description="Exclusion never decides payment.",
    )
    exclude_for: list[
        Literal["speeding", "straight-lining", "inconsistent", "gold", "disagreement"]
    ] = Field(
        default=[],
        title="Also exclude raters who are flagged for",
        description="The last two judge raters by the very thing that is measured, and so "
        "inflate recognition and agreement.",
    )

    hourly_pay: float = Field(default=9, title="Pay an hour", ge=0, le=1_000_000)
    currency: str = Field(default="GBP", title="Currency", min_length=1, max_length=5)
    fee_percent: float = Field(default=0, title="The recruiter's fee, in per cent", ge=0, le=200)

    @field_validator("style")
    @classmethod
    def _whole_style(cls, style: dict[str, Any]) -> dict[str, Any]:
        if unknown := style.keys() - asdict(Style()).keys():
            raise ValueError(f"there is no setting {min(unknown)}")
        return asdict(Style(**style))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for questions in (self.questions, self.demographics):
            _check_names(questions)
        if self.label_key and not self.label_question:
            raise ValueError("only a question with options can be the one about emotions")
        if len({factor.name for factor in self.factors}) < len(self.factors):
            raise ValueError("a condition is listed twice")
        if self.turns * self.groups > MAX_CONDITIONS:
            raise ValueError(f"conditions may have {MAX_CONDITIONS} combinations at most")
        if self.allocation == "adaptive":
            if not isinstance(self.label_question, Single):
                raise ValueError("adaptive allocation needs a single choice among the emotions")
            if not self.first_ratings <= self.ratings_per_clip <= MAX_PANEL:
                limits = f"{self.first_ratings} to {MAX_PANEL}"
                raise ValueError(f"with adaptive allocation, ratings a clip go from {limits}")
        return self

    @property
    def label_question(self) -> Agreement | Single | Multiple | None:
        """The question whose answers are compared with the intended emotion."""
        listed = (q for q in self.questions if isinstance(q, Agreement | Single | Multiple))
        return next((question for question in listed if question.key == self.label_key), None)

    @property
    def turns(self) -> int:
        """How many conditions each rater meets."""
        return prod(len(factor.levels) for factor in self.factors if factor.within)

    @property
    def groups(self) -> int:
        """Into how many groups the conditions divide the raters."""
        return prod(len(factor.levels) for factor in self.factors if not factor.within)

    def columns(self) -> list[Column]:
        return [column for question in self.questions for column in question.columns()]

    def scores(self, answers: Answers) -> dict[str, float]:
        return {k: v for question in self.questions for k, v in question.scores(answers).items()}

    def context_line(self, condition: Mapping[str, str], action: str) -> str:
        line = condition.get("context", self.context)
        unusable = line == NO_CONTEXT or ("{action}" in line and not action)
        return "" if unusable else line.replace("{action}", action)


def cleaned(questions: Sequence[Question], raw: Mapping[str, object]) -> Answers:
    return {k: v for question in questions for k, v in question.clean(raw).items()}


def answer_names(questions: Sequence[Question]) -> list[str]:
    """The columns and the free texts."""
    return [n for q in questions for n in (*(c.name for c in q.columns()), *q.text_names())]


def _check_names(questions: Sequence[Question]) -> None:
    for names in ([question.key for question in questions], answer_names(questions)):
        for name, times in Counter(names).items():
            if times > 1 or name in RESERVED or name.startswith(("rater_", "playback_")):
                raise ValueError(f"the column name '{name}' is taken: choose another")
