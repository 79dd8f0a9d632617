"""Watching, cancelling and resuming jobs."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from frontend.lookup import user_of
from labs import jobs
from labs.access import visible
from labs.models import Job

SHOWN = 100


def jobs_of(request: HttpRequest) -> QuerySet[Job]:
    """As `parts/job.html` needs them, newest first."""
    return jobs.with_progress(visible(Job, user_of(request)).defer("params")).order_by("-pk")


def job_list(request: HttpRequest) -> HttpResponse:
    return render(request, "console/jobs.html", {"jobs": jobs_of(request)[:SHOWN]})


def job_state(request: HttpRequest, pk: int) -> JsonResponse:
    job = get_object_or_404(jobs_of(request), pk=pk)
    state = {"open": job.open, "done": vars(job)["progress"], "total": job.total}
    return JsonResponse(state | {"delay": jobs.delay_of(job)})


@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request), pk=pk)
    if "resume" in request.POST:
        jobs.resume(job)
    else:
        jobs.cancel(job.chain)
    back = request.POST.get("next", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, None) else "jobs")


urls = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/<int:pk>/state", job_state, name="job-state"),
    path("jobs/<int:pk>/steer/", steer, name="steer-job"),
]
