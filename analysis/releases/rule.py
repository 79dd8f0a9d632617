"""When the raters count as having validated a clip."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from analysis.reports.wording import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Rule:
    min_ratings: int = 5
    min_agreement: float = 0.5

    def __str__(self) -> str:
        return (
            f"at least {counted(self.min_ratings, 'rating')}, and the intended emotion perceived "
            f"more often than any other, by at least {100 * self.min_agreement:g}% of the raters"
        )

    def keeps(self, labels: "pd.DataFrame") -> "pd.Series[bool]":
        """Of clips with `ratings` and `intended`, and `perceived` and `agreement` if asked for."""
        enough = labels["ratings"] >= self.min_ratings
        if "perceived" not in labels:
            return enough & False
        recognised = labels["perceived"] == labels["intended"]
        return enough & recognised & (labels["agreement"] >= self.min_agreement)
