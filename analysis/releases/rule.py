"""When the raters count as having validated a clip."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    min_ratings: int = 5
    min_agreement: float = 0.5

    def __str__(self) -> str:
        return (
            f"at least {self.min_ratings} ratings, and the intended emotion perceived more often "
            f"than any other, by at least {self.min_agreement:.0%} of the raters"
        )
