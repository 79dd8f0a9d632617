"""What answers become: flat columns, named as in a release."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from labs.errors import InputError

Answers = dict[str, int | bool | str | None]
POINTS = range(1, 6)


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["integer", "boolean"]
    description: str


def point(raw: Mapping[str, object], name: str, label: str) -> int:
    """The point chosen on a five-point scale."""
    value = str(raw.get(name))
    if value not in map(str, POINTS):
        raise InputError(f"Please answer “{label}”.")
    return int(value)
