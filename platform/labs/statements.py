"""Queries that run for every rating: compiled once, and prepared on PostgreSQL.

Django takes longer to write a query with several joins, and PostgreSQL to plan it, than the rest
of such a request takes.
"""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from django.db import connections, models, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models.query import get_related_populators
from django.db.models.sql import UpdateQuery

# A plan made while a table was nearly empty must not outlast the rush that fills it.
PLAN_SECONDS = 20
_PLAN_ONCE = "SET plan_cache_mode = force_generic_plan"  # and not five times over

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
        self._plans: WeakKeyDictionary[object, tuple[str, float]] = WeakKeyDictionary()

    @cached_property
    def _compiled(self) -> tuple[Any, str, tuple[Any, ...]]:
        query = self._rows().query
        if self._changes:
            query = query.chain(UpdateQuery)
            assert isinstance(query, UpdateQuery)
            query.add_update_values(self._changes)
        compiler = query.get_compiler("default")
        return compiler, *compiler.as_sql()

    @cached_property
    def _builder(self) -> Callable[[Sequence[Any]], Any]:
        compiler = self._compiled[0]
        model, own = compiler.klass_info["model"], compiler.klass_info["select_fields"]
        names = [compiler.select[at][0].target.attname for at in own]
        found = compiler.klass_info, compiler.select, "default"
        related = get_related_populators(*found)  # type: ignore[call-arg]  # the stubs are newer

        def build(row: Sequence[Any]) -> Any:
            instance = model.from_db("default", names, [row[at] for at in own])
            for each in related:
                each.populate(row, instance)
            return instance

        return build

    def _bound(self, cursor: CursorWrapper, values: dict[str, object]) -> tuple[str, list[Any]]:
        database, (_, sql, given) = cursor.db, self._compiled
        params = [
            each.output_field.get_db_prep_save(values[each.name], database)
            if isinstance(each, Slot)
            else each
            for each in given
        ]
        if database.vendor != "postgresql":
            return sql, params
        name, planned = self._plans.get(database.connection, ("", 0))
        if not name or planned < time.monotonic() - PLAN_SECONDS:
            # Under a new name, so that whichever step fails, the one that we remember exists.
            last = f"DEALLOCATE {name}" if name else _PLAN_ONCE
            name = f"kinesphere_{next(_numbers)}"
            numbered = sql % tuple(f"${at}" for at in range(1, len(params) + 1))
            cursor.execute(f"PREPARE {name} AS {numbered}; {last}")
            self._plans[database.connection] = name, time.monotonic()
        return f"EXECUTE {name}({', '.join(['%s'] * len(params))})", params

    def rows(self, **values: object) -> list[tuple[Any, ...]]:
        with connections["default"].cursor() as cursor:
            cursor.execute(*self._bound(cursor, values))
            return list(cursor.fetchall())

    def objects(self, **values: object) -> list[Any]:
        """Where `rows()` gives models, which may have `select_related` ones."""
        return list(map(self._builder, self._compiled[0].results_iter([self.rows(**values)])))


def update(*statements: Statement, **values: object) -> int:
    """Run them in one transaction, and say how many rows the last has changed."""
    with connections["default"].cursor() as cursor:
        bound = [statement._bound(cursor, values) for statement in statements]
        if cursor.db.vendor == "postgresql":  # where one message is one transaction
            cursor.execute("; ".join(sql for sql, _ in bound), [p for _, ps in bound for p in ps])
        else:
            with transaction.atomic():
                for sql, params in bound:
                    cursor.execute(sql, params)
        return int(cursor.rowcount)
