"""Publishing releases."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.releases.publishing import publish
from analysis.releases.settings import Settings
from frontend.console.jobs import jobs_of
from frontend.console.results import raters_shown
from frontend.forms import explaining
from frontend.lookup import found
from frontend.settings_form import SettingsForm
from studies.models import Study

FIELDS = ("min_ratings", "min_agreement", "before_deadline")


def study_releases(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    raters, form = raters_shown(request, study), SettingsForm(request.POST or None)
    form.add(Settings, FIELDS, {})
    if form.is_valid():
        with explaining(form):
            publish(study, raters["simulated"], Settings.load(form.cleaned_data))
            return redirect(request.get_full_path())
    context = {
        "study": study,
        "raters": raters,
        "form": form,
        "job": jobs_of(request).filter(kind="release", params__study=pk).first(),
        "releases": study.releases.all(),
    }
    return render(request, "console/study_releases.html", context)


urls = [path("studies/<int:pk>/releases/", study_releases, name="study-releases")]
