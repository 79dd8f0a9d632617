"""Small files that are made when they are asked for."""

from collections.abc import Iterable, Sequence
from mimetypes import guess_type

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from labs.spreadsheets import write_csv


def attachment(name: str, text: str = "") -> HttpResponse:
    """It can be written to."""
    saved = content_disposition_header(True, name)
    headers = {"Content-Disposition": saved, "Cache-Control": "no-store"}
    return HttpResponse(text, f"{guess_type(name)[0]}; charset=utf-8", headers=headers)


def csv_file(name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    response = attachment(name)
    write_csv(response, header, rows)
    return response
