"""What answers become: flat columns, named as in a release."""

from dataclasses import dataclass
from typing import Literal

Answers = dict[str, int | bool | str | None]


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["integer", "boolean", "string"]
    description: str
