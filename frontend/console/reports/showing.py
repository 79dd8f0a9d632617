"""The page of any run, its files, and the clips behind a cell of a confusion matrix."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.safestring import SafeString

from analysis import runs
from analysis.models import Run
from analysis.reports import building, page
from analysis.reports.model import Report
from frontend.delivery import send
from frontend.lookup import found, user_of
from labs.access import visible

CLIPS_A_PAGE = 12


@dataclass(frozen=True)
class ShownRun:
    """What `parts/report.html` and `console/reports/downloads.html` take as `shown`."""

    run: Run
    report: Report
    page: page.Page

    def contents(self) -> SafeString:
        return SafeString(page.contents(self.report.sections))

    def sections(self) -> SafeString:
        return SafeString(self.page.sections(self.report.sections))

    def lead(self) -> SafeString:
        return SafeString(self.page.section(self.report.sections[0], figures_first=True))

    def after_lead(self) -> SafeString:
        return SafeString(self.page.sections(self.report.sections[1:]))

    def provenance(self) -> SafeString:
        return SafeString(page.provenance(self.report))


def shown_run(run: Run) -> ShownRun:
    address, player = (reverse(name, args=[run.pk]) for name in ("run-file", "run-clips"))
    layout = page.Page(lambda name: f"{address}?name={name}", player=player)
    return ShownRun(run, Report.load(run.report), layout)


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = found(request, Run, pk)
    context = {"run": run, "shown": shown_run(run), "stale": runs.is_stale(run)}
    return render(request, "console/reports/run.html", context)


def send_file(request: HttpRequest, run: Run, name: str) -> HttpResponseBase:
    stored = runs.stored_file(run, name)
    if stored is None:
        raise Http404
    return send(request, stored, save_as="" if name.endswith(".svg") else name)


def run_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    run = get_object_or_404(visible(Run, user_of(request)).defer("report"), pk=pk)
    return send_file(request, run, request.GET.get("name", building.PAGE))


def run_clips(request: HttpRequest, pk: int) -> HttpResponse:
    run = found(request, Run, pk)
    cells = {
        (figure.name, str(row), str(column)): (page.cell_title(figure, row, column), ids)
        for figure in Report.load(run.report).figures
        for row, line in enumerate(figure.stimuli or ())
        for column, ids in enumerate(line)
    }
    name, row, column = (request.GET.get(key, "") for key in ("figure", "row", "column"))
    title, ids = cells.get((name, row, column), ("No clips", []))
    clips = Paginator(ids, CLIPS_A_PAGE).get_page(request.GET.get("page"))
    context = {"run": run, "title": title, "page": clips}
    return render(request, "console/reports/clips.html", context)


urls = [
    path("runs/<int:pk>/", run_page, name="run"),
    path("runs/<int:pk>/file", run_file, name="run-file"),
    path("runs/<int:pk>/clips/", run_clips, name="run-clips"),
]
