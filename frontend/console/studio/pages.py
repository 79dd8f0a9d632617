"""The shapes that the Recording tab's responses share."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.models import Corpus

MAX_SECONDS = 7 * 24 * 3600  # into a piece of music or a video


def page(request: HttpRequest, corpus: Corpus, name: str, **context: Any) -> HttpResponse:
    context |= {"corpus": corpus, "tab": "studio"}
    return render(request, f"console/studio/{name}.html", context)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def choose_from(form: forms.BaseForm, field: str, rows: Any) -> None:
    form.fields[field].queryset = rows  # type: ignore[attr-defined]
