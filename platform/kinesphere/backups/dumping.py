"""Reading the database: one snapshot, and its tables as pieces of Parquet."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import connection, models, transaction
from django.db.models.functions import Cast

from kinesphere.backups.schema import Model, columns, stored_fields

PIECE_ROWS, PIECE_BYTES = 20_000, 8 * 2**20
_MOST_AT_ONCE = 200  # rows


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query in the block sees the database as the first one does. No writer has to wait."""
    with connection.cursor() as sql:
        if connection.vendor == "sqlite":
            sql.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                connection.connection.rollback()
        else:
            with transaction.atomic():
                sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                sql.execute("SET LOCAL extra_float_digits = 3")
                for limit in ("statement_timeout", "idle_in_transaction_session_timeout"):
                    sql.execute(f"SET LOCAL {limit} = 0")
                yield


def _array(values: Sequence[Any]) -> Any:
    first = next((value for value in values if value is not None), None)
    if isinstance(first, UUID | memoryview):
        plain: Any = str if isinstance(first, UUID) else bytes
        values = [None if value is None else plain(value) for value in values]
    return pa.array(values)


def _piece(names: list[str], rows: list[tuple[Any, ...]]) -> bytes:
    out = io.BytesIO()
    table = pa.table([_array(values) for values in zip(*rows, strict=True)], names)
    pq.write_table(table, out, compression="zstd", use_dictionary=False, write_statistics=False)
    return out.getvalue()


def pieces(model: Model) -> Iterator[tuple[bytes, int]]:
    """Each with its number of rows. JSON stays text, so its null differs from the database's."""
    fields, text = stored_fields(model), models.TextField()
    wanted = [
        Cast(f.attname, text) if isinstance(f, models.JSONField) else f.attname for f in fields
    ]
    unbounded = models.JSONField | models.BinaryField | models.TextField
    wide = [at for at, field in enumerate(fields) if isinstance(field, unbounded)]
    stream = model._base_manager.order_by("pk").values_list(*wanted).iterator(_MOST_AT_ONCE)
    rows: list[tuple[Any, ...]] = []
    size = 0
    while share := list(islice(stream, _MOST_AT_ONCE)):
        rows += share
        size += sum(len(row[at] or "") for at in wide for row in share)
        if len(rows) >= PIECE_ROWS or size >= PIECE_BYTES:
            yield _piece(columns(model), rows), len(rows)
            rows, size = [], 0
    if rows:
        yield _piece(columns(model), rows), len(rows)
