"""What an analysis returns. It is plain JSON, so that it can be stored and shown anywhere."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[str]
    rows: list[list[Any]]  # the first cell names the row; None is a missing value
    formats: list[str]  # a format specification for each column


@dataclass(frozen=True)
class Figure:
    kind: str  # a key of analysis.reports.figures.KINDS
    caption: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    figure: Figure | None = None
    table: Table | None = None


@dataclass(frozen=True)
class Report:
    sections: list[Section]
    summary: dict[str, Any] = field(default_factory=dict)
    made_up: str = ""  # which of its data are made up, if any


def made_up_notice(synthetic: bool, simulated: bool) -> str:
    parts = ["synthetic recordings"] * synthetic + ["simulated raters"] * simulated
    return f"Made-up data: {' and '.join(parts)}" if parts else ""
