"""An action's master description, on which its phases are marked."""

from itertools import pairwise

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from analysis.continuous import phases
from corpus.models import Action
from frontend.console.jobs import jobs_of
from frontend.downloads import csv_file
from frontend.lookup import found
from labs.errors import InputError

PAGE_SIZE = 50


def phases_page(request: HttpRequest, pk: int) -> HttpResponse:
    action = found(request, Action, pk)
    master, problem = action.masters.first(), ""
    rows = list(master.phases) if master else []
    if master and request.method == "POST":
        rows = list(zip(request.POST.getlist("start"), request.POST.getlist("name"), strict=False))
        try:
            phases.mark(master, rows)
        except InputError as error:
            problem = str(error)
        else:
            messages.success(request, "The phases are saved, and carried to every clip.")
            return redirect("phases", pk)
    context = {
        "corpus": action.corpus,
        "tab": "sequences",
        "action": action,
        "master": master,
        "problem": problem,
        "rows": (rows + [("", "")] * phases.MOST_PHASES)[: phases.MOST_PHASES],
        "job": master
        and jobs_of(request).exclude(state="done").filter(pk=master.job_id or 0).first(),
    }
    if master:
        page = Paginator(phases.aligned(master), PAGE_SIZE).get_page(request.GET.get("page"))
        context |= {"page": page, "carried": list(phases.carried(master, list(page)))}
    return render(request, "console/sequences/phases.html", context)


@require_POST
def align(request: HttpRequest, pk: int) -> HttpResponse:
    phases.start_aligning(found(request, Action, pk))
    return redirect("phases", pk)


@require_GET
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    action = found(request, Action, pk)
    master = get_object_or_404(action.masters.all()[:1])
    rows = (
        [clip.pk, clip.recording.digest, name, round(start, 3), round(end, 3), synthetic]
        for synthetic in [action.corpus.synthetic]
        for clip, edges in phases.carried(master, phases.aligned(master))
        for (_, name), (start, end) in zip(master.phases, pairwise(edges), strict=True)
    )
    return csv_file(
        f"phases-{pk}.csv", ["clip", "file_sha256", "phase", "start", "end", "synthetic"], rows
    )


urls = [
    path("actions/<int:pk>/phases/", phases_page, name="phases"),
    path("actions/<int:pk>/align", align, name="align"),
    path("actions/<int:pk>/phases.csv", sheet, name="phases-sheet"),
]
