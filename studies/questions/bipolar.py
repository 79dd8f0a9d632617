"""A five-point scale between two opposites (Fourati 8.2.7)."""

from collections.abc import Mapping
from dataclasses import dataclass

from studies.questions.columns import Answers, Column, point


@dataclass(frozen=True)
class Bipolar:
    key: str
    prompt: str
    low: str
    high: str
    help: str = ""
    type: str = "bipolar"

    def columns(self) -> list[Column]:
        scale = f"1 ({self.low.lower()}) to 5 ({self.high.lower()})"
        return [Column(self.key, "integer", f"{self.prompt}: {scale}")]

    def clean(self, raw: Mapping[str, object]) -> Answers:
        return {self.key: point(raw, self.key, self.prompt)}
