"""A study's results: its raters beside a classifier."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis import runs
from frontend.console.jobs import jobs_of
from frontend.console.reports.forms import ChoicesForm
from frontend.console.reports.showing import shown_run
from frontend.lookup import found
from labs.models import Job
from studies.models import Study
from studies.ratings import ratings_of


def raters_shown(request: HttpRequest, study: Study) -> dict[str, bool]:
    """Whose ratings a page is about: people's, unless only simulated raters have rated."""
    people, simulated = (ratings_of(study, kind).exists() for kind in (False, True))
    chosen = simulated and (not people or request.GET.get("raters") == "simulated")
    return {"simulated": chosen, "rated": people or simulated, "both": people and simulated}


def results(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    raters = raters_shown(request, study)
    perception = runs.latest_perception(study, raters["simulated"])
    before = perception.settings if perception else {"reference": "", "merge": []}
    initial = {**before, "merge": ", ".join(map(" + ".join, before["merge"]))}
    form = ChoicesForm(request.POST if "reference" in request.POST else None, initial=initial)
    if request.method == "POST" and not form.errors:
        runs.update_results(study, raters["simulated"], **getattr(form, "cleaned_data", {}))
        return redirect(request.get_full_path())
    forest = runs.latest_forest(study.corpus)
    latest = (
        jobs_of(request).filter(kind="perception", params__study=pk).first(),
        jobs_of(request).filter(kind="forest", params__corpus=study.corpus_id).first(),
    )
    context = {
        "study": study,
        "raters": raters,
        "form": form,
        "perception": perception and shown_run(perception),
        "forest": forest and shown_run(forest),
        "stale": not runs.is_current(forest)
        or (raters["rated"] and not runs.is_current(perception)),
        "jobs": [job for job in latest if job and job.state != Job.State.DONE],
        "busy": any(job and job.open for job in latest),
    }
    return render(request, "console/results.html", context)


urls = [path("studies/<int:pk>/results/", results, name="results")]
