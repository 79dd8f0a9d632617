"""Tables written for people and programs alike."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa
    from _typeshed import SupportsWrite

    from labs.tables import Table

# A spreadsheet would run a cell that starts so as a formula; an apostrophe keeps it text.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # The writer would leave a lone carriage return unquoted, to end the row.
        text = value.replace("\r\n", "\n").replace("\r", "\n")
        return f"'{text}" if value.startswith(_FORMULA) else text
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


def _cells(column: "pa.ChunkedArray") -> "pa.ChunkedArray":
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_timestamp(column.type):
        # Arrow would look the zone up for each value.
        text = column.cast(pa.timestamp("us")).cast(pa.string())
        return pc.binary_join_element_wise(text, "Z", "")
    if pa.types.is_string(column.type):
        risky = pc.is_in(pc.utf8_slice_codeunits(column, 0, 1), pa.array(_FORMULA))
        if pc.any(risky).as_py():
            return pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)
    return column


def csv_pieces(table: "Table") -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow.csv import WriteOptions
    from pyarrow.csv import write_csv as write_batch

    write_csv(header := io.StringIO(), table.schema.names, ())
    yield header.getvalue().encode()
    for batch in table.batches:
        cells = pa.table(list(map(_cells, batch.columns)), batch.column_names)
        write_batch(cells, piece := io.BytesIO(), WriteOptions(include_header=False))
        yield piece.getvalue()


def parquet_pieces(table: "Table") -> Iterator[bytes]:
    from pyarrow.parquet import ParquetWriter

    def drained() -> bytes:
        piece = written.getvalue()
        written.seek(0)
        written.truncate()
        return piece

    # After a fault, the footer that closing writes is never sent.
    with ParquetWriter(written := io.BytesIO(), table.schema, compression="zstd") as writer:
        for batch in table.batches:
            writer.write_table(batch)
            yield drained()
    yield drained()
