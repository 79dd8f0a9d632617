"""Queries that run for every rating: compiled once, and prepared on PostgreSQL.

Django takes longer to write a query with several joins, and PostgreSQL to plan it, than the rest
of such a request takes.
"""

import time
from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from django.db import connections, models
from django.db.models.sql import UpdateQuery

# A plan made while a table was nearly empty must not outlast the rush that fills it.
PLAN_SECONDS = 10

_numbers = count()


class Slot(models.Expression):
    """Stands in a query for the value that is given under `name` when it runs."""

    def __init__(self, name: str, kind: "type[models.Field[Any, Any]]") -> None:
        super().__init__(kind())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class Statement:
    """Selects the columns of `rows()` as the driver gives them or, with `changes`, updates them."""

    def __init__(self, rows: Callable[[], models.QuerySet[Any, Any]], **changes: Slot) -> None:
        self._rows, self._changes = rows, changes
        self._name = f"kinesphere_{next(_numbers)}"
        self._planned: WeakKeyDictionary[object, float] = WeakKeyDictionary()

    @cached_property
    def _compiled(self) -> tuple[str, tuple[Any, ...]]:
        query = self._rows().query
        if self._changes:
            query = query.chain(UpdateQuery)
            assert isinstance(query, UpdateQuery)
            query.add_update_values(self._changes)
        return query.sql_with_params()

    def _run(self, values: dict[str, object]) -> Any:
        database, (sql, given) = connections["default"], self._compiled
        params = [
            each.output_field.get_db_prep_save(values[each.name], database)
            if isinstance(each, Slot)
            else each
            for each in given
        ]
        cursor = database.cursor()
        if database.vendor == "postgresql":
            planned = self._planned.get(database.connection)
            if planned is None:
                numbered = sql % tuple(f"${at}" for at in range(1, len(params) + 1))
                cursor.execute(f"PREPARE {self._name} AS {numbered}")
            elif stale := planned < time.monotonic() - PLAN_SECONDS:
                cursor.execute("DISCARD PLANS")
            if planned is None or stale:
                self._planned[database.connection] = time.monotonic()
            sql = f"EXECUTE {self._name}({', '.join(['%s'] * len(params))})"
        cursor.execute(sql, params)
        return cursor

    def rows(self, **values: object) -> list[tuple[Any, ...]]:
        with self._run(values) as cursor:
            return list(cursor.fetchall())

    def update(self, **values: object) -> int:
        """How many rows it changed."""
        with self._run(values) as cursor:
            return int(cursor.rowcount)
