"""Uploading ratings that were gathered elsewhere."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis import imported
from analysis.models import Run
from analysis.reports.choices import names_in
from corpus.sheets import SUFFIXES
from frontend.console.jobs import jobs_of
from frontend.console.reports.forms import ChoicesForm
from frontend.console.uploading import UploadForm
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.access import labs_of, visible
from labs.models import Job, Lab

SHOWN = 100


class SheetForm(UploadForm, ChoicesForm):
    scales = forms.CharField(
        required=False,
        max_length=2000,
        help_text="The columns of numbers that are answers, with commas between them. If left "
        "empty, all that do not describe the clip, the rater or the trial.",
    )

    def __init__(self, request: HttpRequest, **more: Any) -> None:
        super().__init__(request.POST or None, **more)
        labs = labs_of(user_of(request))
        if not labs:
            raise PermissionDenied
        self.fields["lab"] = forms.ModelChoiceField[Lab](labs, initial=labs[0])
        if len(labs) == 1:
            self.fields["lab"].widget = forms.HiddenInput()


def imported_ratings(request: HttpRequest) -> HttpResponse:
    form = SheetForm(request)
    if form.is_valid():
        with explaining(form):
            data = form.cleaned_data
            choices = names_in(data["scales"]), data["reference"], data["merge"]
            imported.start(data["lab"], form.folder(request), *choices)
            return redirect("imported-ratings")
    job = jobs_of(request).filter(kind=imported.KIND).first()
    context = {
        "form": form,
        "accept": ",".join(SUFFIXES),
        "job": job if job and job.state != Job.State.DONE else None,
        "runs": visible(Run, user_of(request)).filter(kind=imported.KIND).defer("report")[:SHOWN],
    }
    return render(request, "console/reports/imported.html", context)


@require_POST
def delete_run(request: HttpRequest, pk: int) -> HttpResponse:
    imported.remove(found(request, Run, pk))
    messages.success(request, "The report is deleted.")
    return redirect("imported-ratings")


urls = [
    path("ratings/", imported_ratings, name="imported-ratings"),
    path("runs/<int:pk>/delete/", delete_run, name="delete-run"),
]
