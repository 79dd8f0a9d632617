"""A lab's audit log, for its owners."""

import io
from collections.abc import Iterator

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from frontend.console.members import owned_lab
from labs.models import Event, Lab
from labs.spreadsheets import write_csv

PAGE_SIZE = 50
COLUMNS = ("id", "at", "who", "kind", "text", "subject", "route")
_AT_ONCE = 2000


class EventFilter(forms.Form):
    kind = forms.ChoiceField(required=False, choices=[("", "Everything"), *Event.Kind.choices])
    find = forms.CharField(label="Person or words", required=False, max_length=254)

    def events(self, lab: Lab) -> QuerySet[Event]:
        if not self.is_valid():
            return lab.events.none()
        kind, words = self.cleaned_data["kind"], self.cleaned_data["find"]
        events = lab.events.filter(kind=kind) if kind else lab.events.all()
        matches = Q(who__icontains=words) | Q(text__icontains=words) | Q(subject__iexact=words)
        return events.filter(matches) if words else events


def log_page(request: HttpRequest, pk: int) -> HttpResponse:
    lab, filters = owned_lab(request, pk), EventFilter(request.GET)
    page = Paginator(filters.events(lab), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/audit.html", {"lab": lab, "filters": filters, "page": page})


def _sheet(events: QuerySet[Event]) -> Iterator[str]:
    """A share at a time, so that no cursor stays open while a slow reader takes its time."""
    rows, last = events.order_by("pk").values_list(*COLUMNS), 0
    yield ",".join(COLUMNS) + "\n"
    while share := list(rows.filter(pk__gt=last)[:_AT_ONCE]):
        write_csv(out := io.StringIO(), COLUMNS, share)
        yield out.getvalue().partition("\n")[2]
        last = share[-1][0]


def log_file(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    events = EventFilter(request.GET).events(owned_lab(request, pk))
    headers = {"Content-Disposition": 'attachment; filename="audit.csv"'}
    return StreamingHttpResponse(_sheet(events), "text/csv; charset=utf-8", headers=headers)


urls = [
    path("labs/<int:pk>/audit/", log_page, name="audit"),
    path("labs/<int:pk>/audit.csv", log_file, name="audit-file"),
]
