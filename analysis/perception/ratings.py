"""Ratings as the statistics take them, whether from a study or from a sheet."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import pandas as pd

Kind = Literal["agreement", "single", "multiple", "scale"]


@dataclass(frozen=True)
class Question:
    """`columns` maps each option, or a scale's name, to its column.

    All options of a single choice share one column, which holds the chosen option.
    """

    name: str
    kind: Kind
    columns: dict[str, str]
    limits: tuple[float, float] | None = None  # of the numbers that it asks for, if known
    ends: tuple[str, str] = ("", "")  # the words at those limits
    ordinal: bool = False  # a few ordered points, not a continuum
    dont_know: str = ""  # a column of booleans
    other: str = ""  # likewise
    other_text: str = ""

    @property
    def options(self) -> list[str]:
        return list(self.columns)


@dataclass(frozen=True, eq=False)
class Ratings:
    """`frame` has a row a rating, in the order given, with `clip` and the questions' columns.

    It may have `rater`, `intended`, `actor`, `action`, and `source` for what several clips show
    in different ways.
    """

    frame: pd.DataFrame
    label: Question | None = None  # the question whose options are emotions
    others: list[Question] = field(default_factory=list)
    factors: dict[str, str] = field(default_factory=dict)  # pool and conditions: name to column
    first: int | None = None  # under adaptive allocation, the ratings that every clip gets

    @property
    def questions(self) -> list[Question]:
        return [self.label, *self.others] if self.label else self.others

    @property
    def cues(self) -> list[Question]:
        return [question for question in self.others if question.kind == "scale"]

    def has(self, column: str) -> bool:
        return column in self.frame and bool(self.frame[column].notna().any())

    def where(self, kept: pd.Series) -> Self:
        return replace(self, frame=self.frame[kept].reset_index(drop=True))

    def even(self) -> Self:
        """Without what adaptive allocation added: stopping early inflates agreement."""
        if self.first is None:
            return self
        return self.where(
            self.frame.groupby(["clip", *self.factors.values()]).cumcount() < self.first
        )

    def once(self) -> Self:
        """Each rater's first answer on each clip: nobody agrees with themselves."""
        if not self.has("rater"):
            return self
        return self.where(~self.frame.duplicated(["rater", "clip"]))

    def clips(self) -> pd.DataFrame:
        """What is known of each clip, indexed by clip."""
        known = [c for c in ("clip", "intended", "actor", "action", "source") if c in self.frame]
        first = self.frame[known].drop_duplicates("clip")
        return first.set_index(pd.Index(first["clip"].to_numpy())).sort_index()

    def numbers(self, *questions: Question) -> pd.DataFrame:
        """The answers to agreement questions and scales, by option or by the scale's name."""
        pairs = [pair for question in questions for pair in question.columns.items()]
        chosen = self.frame[[column for _, column in pairs]]
        return chosen.astype(float).set_axis([name for name, _ in pairs], axis=1)

    def ticked(self, column: str) -> pd.Series:
        if column not in self.frame:
            return pd.Series(False, self.frame.index)
        return self.frame[column].isin([True])
