"""Labelled clips with their features, as every analysis takes them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis.features.sets import SETS, Feature
from analysis.learning.forest import checked_table
from analysis.learning.scoring import Floats, Folds
from labs.errors import InputError

EVERY_ACTION = "all actions"


@dataclass(frozen=True, eq=False)
class Clips:
    # A row a clip: `label`, `group` and `action`; from a study, also `recognised` (1, 0 or NaN).
    rows: pd.DataFrame
    values: Floats  # the sets' features, side by side
    feature_sets: tuple[str, ...]
    grouping: str = "actor"  # what the groups are
    labelled_by: str = "intended"  # or "perceived"

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def table(self) -> Floats:
        return checked_table(self.values, len(self))

    @cached_property
    def folds(self) -> Folds:
        return Folds.of(list(self.rows["label"]), list(self.rows["group"]), self.grouping)

    @property
    def features(self) -> list[Feature]:
        return [feature for name in self.feature_sets for feature in SETS[name].features]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def actions(self) -> list[str]:
        return sorted(set(self.rows["action"]) - {""})

    def doing(self, actions: Collection[str]) -> Self:
        chosen = np.asarray(self.rows["action"].isin(list(actions)))
        return replace(self, rows=self.rows[chosen], values=self.values[chosen])

    def parts(self, scopes: Mapping[str, Sequence[str]]) -> tuple[dict[str, Self], dict[str, str]]:
        """The clips of each named list of actions that can be scored, and why the others cannot."""
        usable, reasons = {}, {}
        for name, actions in scopes.items():
            part = self.doing(actions)
            try:
                _ = part.folds, part.table
            except InputError as error:
                reasons[name] = str(error)
            else:
                usable[name] = part
        return usable, reasons

    def each_action(self) -> tuple[dict[str, Self], dict[str, str]]:
        """As `parts`, where the clips are not all of one action."""
        actions = sorted(set(self.rows["action"]))
        if self.grouping == "action":
            return {}, {"each action alone": "The folds keep actions apart, so they need several."}
        return self.parts({each or "no action": [each] for each in actions if len(actions) > 1})
