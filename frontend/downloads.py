"""Files that are made when they are asked for."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from mimetypes import guess_type

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from labs.errors import InputError
from labs.spreadsheets import csv_pieces, parquet_pieces, write_csv
from labs.tables import Table

TABLES = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}
# Of one account. Each table on its way holds one of the threads that raters need too.
AT_ONCE = 8
# An open quote, which CSV readers refuse, in a line that no table has.
BROKEN = b'"ERROR: this download broke off, and is incomplete'

log = logging.getLogger(__name__)
_lock = threading.Lock()
_streams: Counter[object] = Counter()


class Busy(InputError):
    pass


def attachment(name: str, text: str = "") -> HttpResponse:
    """It can be written to."""
    saved = content_disposition_header(True, name)
    headers = {"Content-Disposition": saved, "Cache-Control": "no-store"}
    return HttpResponse(text, f"{guess_type(name)[0]}; charset=utf-8", headers=headers)


def csv_file(name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    response = attachment(name)
    write_csv(response, header, rows)
    return response


def _stream(user: object, pieces: Iterator[bytes]) -> Iterator[bytes]:
    with _lock:
        _streams[user] += 1
    try:
        yield from pieces
    except Exception:
        log.exception("a table's download broke off")
        yield BROKEN
        # The server now breaks the connection, and prints this. The cause may hold a name.
        raise ConnectionAbortedError from None
    finally:
        with _lock:
            _streams[user] -= 1


def table_file(request: HttpRequest, name: str, table: Table) -> HttpResponseBase:
    """Streamed, as CSV or Parquet by the name's suffix."""
    if _streams[request.user.pk] >= AT_ONCE:
        raise Busy(f"An account downloads {AT_ONCE} tables at once, at most.")
    kind = name.rpartition(".")[2]
    pieces = csv_pieces(table) if kind == "csv" else parquet_pieces(table)
    stream = _stream(request.user.pk, iter(()) if request.method == "HEAD" else pieces)
    content_type = TABLES[kind] + "; charset=utf-8" * (kind == "csv")
    headers = {**attachment(name).headers, "Content-Type": content_type}
    return StreamingHttpResponse(stream, headers=headers)
