"""The shapes that the Recording tab's responses share."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from corpus.models import Corpus
from labs.spreadsheets import write_csv


def page(request: HttpRequest, corpus: Corpus, name: str, **context: Any) -> HttpResponse:
    context |= {"corpus": corpus, "tab": "studio"}
    return render(request, f"console/studio/{name}.html", context)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def choose_from(form: forms.BaseForm, field: str, rows: Any) -> None:
    form.fields[field].queryset = rows  # type: ignore[attr-defined]


def csv_file(name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    write_csv(response, header, rows)
    return response
