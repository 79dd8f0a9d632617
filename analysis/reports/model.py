"""What an analysis returns. It is plain JSON, so that it can be stored and shown anywhere."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Table:
    name: str  # of its files, without the suffix
    caption: str
    columns: list[str]
    rows: list[list[Any]]  # None or NaN is a missing value
    formats: list[str]  # for each column, a format specification or "p"; "" is for text
    note: str = ""
    unfolded: bool = False  # shown on a page without a click

    @classmethod
    def of(
        cls,
        name: str,
        caption: str,
        frame: "pd.DataFrame",
        formats: Mapping[str, str] | str = ".2f",
        note: str = "",
        unfolded: bool = False,
    ) -> Self:
        """From a frame, whose index is written if it has a name.

        `formats` is for the columns of real numbers: one for all, or by column with ".2f" for
        the rest.
        """
        flat = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        usual, own = (formats, {}) if isinstance(formats, str) else (".2f", formats)
        by_kind = {"f": usual, "i": ",d", "u": ",d"}
        columns = [str(column) for column in flat.columns]
        specs = [
            own.get(column, by_kind.get(dtype.kind, ""))
            for column, dtype in zip(columns, flat.dtypes, strict=True)
        ]
        rows = flat.astype(object).where(flat.notna(), None).to_numpy().tolist()
        return cls(name, caption, columns, rows, specs, note, unfolded)


@dataclass
class Figure:
    name: str  # of its files, without the suffix
    kind: str  # a key of analysis.reports.figures.KINDS
    caption: str
    data: dict[str, Any]  # that kind's arguments; arrays arrive as lists, with None for NaN
    stimuli: list[list[list[int]]] | None = None  # the ids behind each cell, for a page to play
    area: list[float] | None = None  # set by drawing: the cells' left, top, width and height, 0-1


@dataclass
class Section:
    title: str
    text: str  # a blank line starts a paragraph
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass
class Report:
    title: str
    sections: list[Section]
    summary: dict[str, Any] = field(default_factory=dict)  # the headline figures, for programs
    made_up: str = ""  # which of its data are made up, if any
    provenance: dict[str, Any] = field(default_factory=dict)  # inputs, settings, seed, version

    def __post_init__(self) -> None:
        _name_apart(self.figures)
        _name_apart(self.tables)

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]

    def dump(self) -> dict[str, Any]:
        return dict(plain(self))

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> Self:
        sections = [
            Section(
                section["title"],
                section["text"],
                [Figure(**figure) for figure in section["figures"]],
                [Table(**table) for table in section["tables"]],
            )
            for section in data["sections"]
        ]
        return cls(**{**data, "sections": sections})


def slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", text.lower())[:60].strip("-") or "untitled"


def _name_apart(items: Iterable[Figure | Table]) -> None:
    """Names may hold users' text, and become file names."""
    taken = {"report", "tables"}
    for item in items:
        stem = item.name = slug(item.name)
        count = 1
        while item.name in taken:
            count += 1
            item.name = f"{stem[:55].rstrip('-')}-{count}"
        taken.add(item.name)


def plain(value: Any) -> Any:
    """As strict JSON can hold it: lists for arrays, and None for what is not finite."""
    if type(value) in (str, int, bool) or value is None:
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return plain(vars(value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return plain(value.to_numpy()) if hasattr(value, "to_numpy") else str(value)


def shown(value: Any, spec: str) -> str:
    """A table's cell as people read it."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if spec == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    return format(round(value) if spec.endswith("d") else value, spec)


def made_up_notice(synthetic: bool, simulated: bool) -> str:
    parts = ["synthetic recordings"] * synthetic + ["simulated raters"] * simulated
    return f"Made-up data: {' and '.join(parts)}" if parts else ""
