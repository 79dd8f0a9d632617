"""Labels as text, before they are rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from corpus.sheets import tidy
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
        value = tidy(raw.get(name, ""))
        if name != "actor":
            value = value.lower()
        # "NA" is how R writes an empty cell, but it may be an actor's initials.
        if not value or value.lower() in _BLANKS or (value == "na" and name != "actor"):
            continue
        if len(value) > MAX_LENGTH:
            raise InputError(f"the {name} is longer than {MAX_LENGTH} characters")
        # A spreadsheet saves 001 as 1, and pandas as 1.0.
        number = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", value)
        labels[name] = number[1] if number else value
    return labels


def agree(one: Labels, other: Labels) -> bool:
    """Whether every label that both give is the same."""
    return all(one[name].casefold() == other[name].casefold() for name in one.keys() & other.keys())
