"""What the sections of a perception report share: its data, worked out once, and its wording."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.perception import agreement, labels
from analysis.perception.confusion import confusion
from analysis.perception.intervals import Clusters, Codes, Estimates
from analysis.perception.ratings import Question, Ratings

MOST_DRAWN = 24  # rows or panels of a figure; its table holds all


@dataclass(eq=False)
class Basis:
    """The report's input. All but `given` is optional."""

    given: Ratings
    with_excluded: Ratings | None = None
    raters: pd.DataFrame | None = None  # a row a rater, a column a demographic question
    features: pd.DataFrame | None = None  # indexed by clip, of the motion as it was shown
    playable: bool = False  # clips are the ids of stimuli
    procedure: str = ""  # how the ratings were gathered, for the methods
    remarks: list[str] = field(default_factory=list)  # what reading them found
    reference: str = ""  # the regressions' reference emotion
    merge: list[list[str]] = field(default_factory=list)  # emotions to count as one
    seed: int = 0
    summary: dict[str, Any] = field(default_factory=dict)  # the sections fill it

    @cached_property
    def ratings(self) -> Ratings:
        return self.given.even()

    @property
    def frame(self) -> pd.DataFrame:
        return self.ratings.frame

    @cached_property
    def once(self) -> Ratings:
        return self.ratings.once()

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters.of(self.frame)

    @property
    def label(self) -> Question:
        assert self.given.label
        return self.given.label

    @cached_property
    def seen(self) -> pd.DataFrame:
        return labels.perceived(self.ratings, self.label)

    @cached_property
    def hits(self) -> pd.Series:
        return labels.at_intended(labels.votes(self.seen), self.frame["intended"])

    @cached_property
    def scored(self) -> bool:
        """Whether raters could name any of the intended emotions."""
        return bool(self.given.label and self.given.has("intended") and self.hits.notna().any())

    @cached_property
    def clips(self) -> pd.DataFrame:
        """With a label question, each clip's consensus, and whether it is `right`."""
        clips = self.given.clips()
        if self.given.label:
            clips = clips.join(labels.consensus(self.given, self.label))
        if self.scored:
            offered = clips["intended"].isin(self.label.options)
            clips["right"] = (clips["perceived"] == clips["intended"]).astype(float).where(offered)
        return clips

    @cached_property
    def choices(self) -> list[str]:
        return [*self.label.options, labels.TIE, labels.NONE]

    @cached_property
    def counts(self) -> pd.DataFrame:
        clips = self.clips.dropna(subset="right")
        return confusion(clips["intended"], clips["perceived"], self.choices)

    @cached_property
    def alphas(self) -> pd.DataFrame:
        """Each clip's Cronbach's alpha for each task with enough scales."""
        once = self.once
        tasks = {q.name: once.numbers(q) for q in once.questions if q.kind == "agreement"}
        alike = [cue for cue in once.cues if cue.limits == once.cues[0].limits]
        tasks["Cues"] = once.numbers(*alike)
        return pd.DataFrame(
            {
                name: agreement.cronbach_by_clip(scores, once.frame["clip"])
                for name, scores in tasks.items()
                if scores.shape[1] >= agreement.FEWEST_SCALES
            }
        )

    def answers(self, ratings: Ratings) -> pd.DataFrame:
        """Every answer as a number: a scale's value, or whether an option was perceived."""
        parts = [
            ratings.numbers(q)
            if q.kind == "scale"
            else labels.perceived(ratings, q)
            .astype(float)
            .add_prefix("Perceived " if q is self.given.label else f"{q.name}: ")
            for q in ratings.questions
        ]
        table = pd.concat(parts, axis=1)
        return table.loc[:, ~table.columns.duplicated()]


def grouped(frame: pd.DataFrame, column: str) -> tuple[Codes, list[str]]:
    """Each row's level, or -1, and the levels. Without the column, all rows are one group."""
    if column not in frame or frame[column].isna().all():
        return np.zeros(len(frame), np.intp), ["All clips"]
    codes, names = pd.factorize(frame[column], sort=True)
    return codes, [str(name) for name in names]


def long_table(found: Estimates, rows: list[str], columns: list[str], *names: str) -> pd.DataFrame:
    """A row an estimate. `names` head its row, its column and its value."""
    values = {names[2]: found.value, "95% from": found.low, "95% to": found.high}
    index = pd.MultiIndex.from_product([rows, columns], names=names[:2])
    return pd.DataFrame({name: each.ravel() for name, each in values.items()}, index)


def interval(found: Estimates, spec: str) -> str:
    low, high = found.low.item(), found.high.item()
    return f" (95% CI {low:{spec}} to {high:{spec}})" if low == low else ""


def stated(found: Estimates, spec: str = ".1%") -> str:
    """A single estimate, with its interval if it has one."""
    return f"{found.value.item():{spec}}{interval(found, spec)}"
