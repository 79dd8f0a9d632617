"""Inserting many rows several times as fast as `bulk_create`."""

from collections.abc import Iterable
from random import Random
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model
from psycopg2.extras import execute_values


@transaction.atomic
def insert(like: Model, **varied: Iterable[Any]) -> list[int]:
    """Rows like an unsaved one but for the `varied` columns, in which JSON is text. Gives ids."""
    rows, table = type(like)._default_manager, like._meta.db_table
    same = {
        field.column: field.get_db_prep_save(field.pre_save(like, True), connection)
        for field in like._meta.concrete_fields
        if not field.primary_key and field.column not in varied
    }
    names = ", ".join(f'"{name}"' for name in (*varied, *same))
    values: Any = ((*row, *same.values()) for row in zip(*varied.values(), strict=True))
    last = rows.aggregate(last=Max("pk"))["last"] or 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            marks = ", ".join(["%s"] * (len(varied) + len(same)))
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", values)
        else:
            cursor.execute("SET LOCAL session_replication_role = replica")  # no key is checked
            statement = f"INSERT INTO {table} ({names}) VALUES %s"
            execute_values(cursor.cursor, statement, values, page_size=2000)
    return list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))


def digests(count: int, seed: str) -> list[str]:
    random = Random(seed)
    return [random.randbytes(32).hex() for _ in range(count)]
