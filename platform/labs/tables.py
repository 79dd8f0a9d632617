"""Tables of any length, as Arrow batches.

Each batch is one short query that is read to its end, so no cursor, transaction or lock stays open
while a client is slow, or once it has gone.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 5000
FIRST_ROWS = 50


@dataclass(frozen=True)
class Table:
    schema: "pa.Schema"
    batches: Iterator["pa.Table"]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for batch in self.batches:
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def schema_of(kinds: Mapping[str, str]) -> "pa.Schema":
    import pyarrow as pa

    types = {
        "boolean": pa.bool_(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "string": pa.string(),
        "json": pa.string(),
        "date": pa.date32(),
        "time": pa.timestamp("us", "UTC"),
    }
    return pa.schema([(name, types[kind]) for name, kind in kinds.items()])


def shares(rows: QuerySet[Any], lookups: Sequence[str], size: int) -> Iterator[list[Any]]:
    """Lists of `(pk, *lookups)`, oldest first. They grow to `size`, so the first comes soon."""
    ordered, last = rows.prefetch_related(None).order_by("pk").values_list("pk", *lookups), 0
    most = min(size, FIRST_ROWS)
    while share := list(ordered.filter(pk__gt=last)[:most]):
        yield share
        last, most = share[-1][0], min(size, 4 * most)


def _stored(values: Sequence[Any], kind: str) -> Sequence[Any]:
    if kind == "json":
        return [None if each is None else json.dumps(each, ensure_ascii=False) for each in values]
    if kind == "string":
        return [None if each is None else str(each) for each in values]
    return values


def table_of(
    rows: QuerySet[Any], columns: Mapping[str, tuple[str, str]], size: int | None = None
) -> Table:
    """`columns` has each one's lookup and kind, by its name."""
    import pyarrow as pa

    lookups, kinds = zip(*columns.values(), strict=True)
    schema = schema_of(dict(zip(columns, kinds, strict=True)))

    def batches() -> Iterator["pa.Table"]:
        for share in shares(rows, lookups, size or BATCH_ROWS):
            _, *values = zip(*share, strict=True)
            yield pa.table(list(map(_stored, values, kinds)), schema=schema)

    return Table(schema, batches())
