"""Tables written for people and programs alike."""

import csv
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run such a cell as a formula; an apostrophe keeps it text.
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value != value else value  # NaN


def write_csv(
    out: "SupportsWrite[str]", header: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Missing values, whether `None` or NaN, become empty cells."""
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
