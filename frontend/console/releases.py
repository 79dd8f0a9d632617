"""Publishing releases."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.releases.publishing import publish
from analysis.releases.rule import Rule
from frontend.console.jobs import jobs_of
from frontend.console.results import raters_shown
from frontend.forms import explaining
from frontend.lookup import found
from studies.models import Study


class RuleForm(forms.Form):
    min_ratings = forms.IntegerField(
        label="Ratings that a validated clip needs", initial=Rule.min_ratings, min_value=1
    )
    min_agreement = forms.FloatField(
        label="Share of its raters who must perceive the intended emotion",
        initial=Rule.min_agreement,
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. Every rated clip is released; those that pass are flagged.",
    )


def study_releases(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    raters, form = raters_shown(request, study), RuleForm(request.POST or None)
    if form.is_valid():
        with explaining(form):
            publish(study, raters["simulated"], Rule(**form.cleaned_data))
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
