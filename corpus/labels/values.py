"""Labels as text, before they are rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from corpus.numerals import unpadded
from corpus.sheets import Row, plain
from labs.errors import InputError

# Each label, and the other headings that its column may have.
FIELDS = {
    "actor": ("actor id", "actor name", "subject", "subject id", "performer", "participant"),
    "emotion": ("intended", "intended emotion", "emotion label", "affect", "style"),
    "action": ("activity", "task", "action label"),
    "scenario": (),
    "take": ("trial", "repetition"),
}
MAX_LENGTH = 100
_BLANKS = {"-", "?", "n/a", "#n/a", "null", "nan"}
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{4}"
    r"|\d\d?(-|\. )(jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])",
    re.I,
)

Labels = dict[str, str]


@dataclass
class Labelling:
    """What a sheet or a pattern says about a set of files."""

    labels: dict[str, Labels] = field(default_factory=dict)  # by file
    problems: dict[str, str] = field(default_factory=dict)  # files whose labels are in doubt
    missing: list[str] = field(default_factory=list)  # in the sheet, but not among the files


def clean(raw: Mapping[str, str]) -> Labels:
    """The labels that are given, each in one spelling. Only an actor's name keeps its capitals."""
    labels = {}
    for name in FIELDS:
        value = plain(raw.get(name, ""))
        if name != "actor":
            value = value.lower().removesuffix(".")
        # "NA" is how R writes an empty cell, but it may be an actor's initials.
        if not value or value.lower() in _BLANKS or (value == "na" and name != "actor"):
            continue
        if len(value) > MAX_LENGTH:
            raise InputError(f"the {name} is longer than {MAX_LENGTH} characters")
        labels[name] = unpadded(value)
    return labels


def from_row(row: Row) -> Labels:
    for name in ("actor", "take"):
        if _DATE.fullmatch(value := row.cells.get(name, "")):
            raise InputError(
                f"the {name} is the date {value}, which a spreadsheet makes of codes such as 1-2: "
                "format the column as text, and enter it again"
            )
    return clean(row.cells)


def agree(one: Labels, other: Labels) -> bool:
    """Whether every label that both give is the same."""
    return all(one[name].casefold() == other[name].casefold() for name in one.keys() & other.keys())
