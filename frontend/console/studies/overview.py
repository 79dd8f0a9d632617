"""A study at a glance, and the steps of its life."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.console.jobs import jobs_of
from frontend.console.studies.pools import link_of
from frontend.downloads import attachment
from frontend.lookup import found
from labs.errors import InputError
from studies import designing, piloting, readiness
from studies.design.file import export_design
from studies.models import Study
from studies.running import monitor

STATES = {"pause": Study.State.PAUSED, "resume": Study.State.RUNNING, "close": Study.State.CLOSED}


def _percent(label: str) -> forms.IntegerField:
    usual, largest = (round(100 * each) for each in (piloting.USUAL_SHARE, piloting.LARGEST_SHARE))
    return forms.IntegerField(label=label, initial=usual, min_value=0, max_value=largest)


class PilotForm(forms.Form):
    careless = _percent("Careless, %")
    vanishing = _percent("Leave part-way, %")
    raters = forms.IntegerField(
        label="Raters at most", min_value=1, max_value=piloting.MOST_RATERS, required=False
    )


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    draft = study.state == Study.State.DRAFT
    pools = [
        {"pool": pool, "link": link_of(request, pool), **vars(monitor.progress(pool))}
        for pool in study.pools.all()
    ]
    context = {
        "study": study,
        "local_only": not settings.PUBLIC_URL,
        "job": jobs_of(request).filter(pk=study.job_id or 0).first(),
        "estimate": readiness.estimate(study),
        "obstacles": readiness.obstacles(study) if draft else [],
        "doubts": readiness.doubts(study) if draft else [],
        "pools": [each for each in pools if not (draft or each["pool"].simulated)],
        "pilot": next((each for each in pools if each["pool"].simulated), None),
        "piloting": piloting.pilots(jobs_of(request), study).first(),
        "form": PilotForm(),
    }
    return render(request, "console/studies/overview.html", context)


def _pilot(study: Study, form: PilotForm) -> None:
    for field in form:
        if field.errors:
            raise InputError(f"{field.label}: {field.errors[0]}")
    given = form.cleaned_data
    piloting.start_pilot(study, given["careless"] / 100, given["vanishing"] / 100, given["raters"])


@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    study, step = found(request, Study, pk), request.POST.get("step")
    if step == "launch":
        designing.launch(study)
    elif step == "clone":
        study = designing.clone(study)
    elif step == "pilot":
        _pilot(study, PilotForm(request.POST))
    elif step in STATES:
        designing.set_state(study, STATES[step])
    return redirect("study", study.pk)


def design_file(request: HttpRequest, pk: int) -> HttpResponse:
    return attachment("design.json", export_design(found(request, Study, pk).plan))


urls = [
    path("studies/<int:pk>/", overview, name="study"),
    path("studies/<int:pk>/steer/", steer, name="steer-study"),
    path("studies/<int:pk>/design.json", design_file, name="design-file"),
]
