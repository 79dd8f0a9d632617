"""Filling the database from pieces of Parquet, in one transaction."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import DataError, IntegrityError, connection, models, transaction

from kinesphere.backups.schema import Model, columns, stored_fields
from labs.errors import InputError

# What SQLite holds as it is.
_PLAIN = (int, float, str, bytes)
# A JSON string, which is passed over, or a float that jsonb would turn into an integer.
_LARGE_FLOAT = re.compile(r'"(?:[^"\\]|\\.)*"|(\d)(?:\.(\d+))?e\+(\d+)')
# An escape that jsonb takes, or one that it refuses: NUL, or half of a surrogate pair.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\(u0000|ud[89a-f]..)|\\.", re.IGNORECASE)


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


@contextmanager
def replacing(tables: dict[str, Model]) -> Iterator[None]:
    """Empty the tables. What the block puts in is checked, then committed whole."""
    emptied = _sqlite if connection.vendor == "sqlite" else _postgres
    try:
        with connection.constraint_checks_disabled(), transaction.atomic(), emptied(tables):
            yield
    except (DataError, IntegrityError) as error:
        first, _, _ = str(error).partition("\n")
        raise InputError(f"the database refuses the backup's rows: {first}") from None


@contextmanager
def _sqlite(tables: dict[str, Model]) -> Iterator[None]:
    with connection.cursor() as sql:
        for table in tables:
            sql.execute(f"DELETE FROM {_quoted([table])}")
    yield
    connection.check_constraints()


@contextmanager
def _postgres(tables: dict[str, Model]) -> Iterator[None]:
    """A foreign key that is added afterwards is checked by one join, and not row by row."""
    with connection.cursor() as sql:
        sql.execute("SET LOCAL statement_timeout = 0")
        sql.execute(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) "
            "FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [[_quoted([table]) for table in tables]],
        )
        keys = sql.fetchall()
        for table, name, _ in keys:
            sql.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        sql.execute(f"TRUNCATE {_quoted(tables)}")
        yield
        sql.execute(f"ANALYZE {_quoted(tables)}")
        for table, name, definition in keys:
            sql.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def insert(model: Model, piece: bytes, mended: Counter[str]) -> int:
    """Returns the number of rows. `mended` counts, by column, the values that had to change."""
    try:
        table = pq.ParquetFile(pa.BufferReader(piece)).read(use_threads=False)
        values = [table.column(name).to_pylist() for name in columns(model)]
    except (pa.ArrowException, KeyError, OSError):
        raise InputError(f"the backup's table {model._meta.db_table} cannot be read") from None
    into = f"{_quoted([model._meta.db_table])} ({_quoted(columns(model))})"
    pairs = list(zip(stored_fields(model), values, strict=True))
    with connection.cursor() as sql, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            rows = zip(*(_for_sqlite(*pair) for pair in pairs), strict=True)
            marks = ", ".join("?" * len(pairs))
            connection.connection.executemany(f"INSERT INTO {into} VALUES ({marks})", rows)
        else:
            cells = zip(*(_for_postgres(*pair, mended) for pair in pairs), strict=True)
            text = io.BytesIO("\n".join(map(",".join, cells)).encode() + b"\n")
            sql.copy_expert(f"COPY {into} FROM STDIN (FORMAT csv)", text, 2**20)
    return int(table.num_rows)


def _first(values: list[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def _for_sqlite(field: "models.Field[Any, Any]", values: list[Any]) -> list[Any]:
    if isinstance(_first(values), _PLAIN) and field.db_type(connection) != "char(32)":  # a UUID
        return values
    prepare, database = field.get_db_prep_save, transaction.get_connection()
    return [None if value is None else prepare(value, database) for value in values]


def _in_full(number: re.Match[str]) -> str:
    if not number[1]:
        return number[0]
    return f"{number[1]}{(number[2] or '').ljust(int(number[3]), '0')}.0"


def _for_postgres(
    field: "models.Field[Any, Any]", values: list[Any], mended: Counter[str]
) -> list[str]:
    """As cells of CSV, where NULL alone is empty and unquoted."""
    column, first = f"{field.model._meta.db_table}.{field.column}", _first(values)
    is_json = isinstance(field, models.JSONField)

    def text(value: str) -> str:
        held = value.replace("\0", "\ufffd")
        if is_json and "\\u" in held:
            held = _ESCAPE.sub(lambda found: "\\ufffd" if found[1] else found[0], held)
        if held != value:
            mended[column] += 1
        if is_json and "e+" in held:
            held = _LARGE_FLOAT.sub(_in_full, held)
        return '"' + held.replace('"', '""') + '"'

    cell: Callable[[Any], str] = str
    if isinstance(first, str):
        cell, limit = text, isinstance(field, models.CharField) and field.max_length
        if limit and max(len(value or "") for value in values) > limit:
            raise InputError(
                f"{column} holds a text of over {limit} characters, PostgreSQL's limit"
            )
    elif isinstance(first, bytes):
        return ["" if value is None else f"\\x{value.hex()}" for value in values]
    elif isinstance(first, timedelta):
        return ["" if v is None else f"{v // timedelta.resolution} microseconds" for v in values]
    return ["" if value is None else cell(value) for value in values]
