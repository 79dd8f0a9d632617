"""Changing many rows without keeping raters from the database."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db import connection

Item = TypeVar("Item")

# Whoever waits for SQLite's one write lock tries again every tenth of a second at the least.
PAUSE_SECONDS = 0.11


def give_way() -> None:
    """Between two transactions, let those in who have been waiting for the first."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)


def in_turns(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """Shares of the items, each for a transaction of its own."""
    for at in range(0, len(items), size):
        if at:
            give_way()
        yield items[at : at + size]
