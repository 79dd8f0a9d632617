"""Importing by upload: send the files, check their labels, confirm."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from corpus import sheets
from corpus.importing import preview, staging, steps
from corpus.labels.pattern import MAX_LENGTH, PRESETS
from corpus.models import Consent, Import, ImportFile, Skeleton
from frontend.console.jobs import jobs_of
from frontend.console.uploading import UploadForm
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.access import labs_of
from labs.errors import InputError
from labs.models import Lab


class NewImportForm(UploadForm):
    corpus = forms.CharField(
        max_length=100, help_text="A new name starts a corpus; the name of one adds to it."
    )
    lab = forms.ModelChoiceField(Lab.objects.none(), empty_label=None)

    def __init__(self, request: HttpRequest) -> None:
        labs = labs_of(user_of(request))
        initial = {"lab": labs.first(), **request.GET.dict()}
        super().__init__(request.POST or None, initial=initial)
        self.fields["lab"].queryset = labs  # type: ignore[attr-defined]
        if len(labs) == 1:
            self.fields["lab"].widget = forms.HiddenInput()


class LabelsForm(forms.Form):
    sheet = forms.FileField(
        label="Label sheet",
        required=False,
        widget=forms.FileInput({"accept": ",".join(sheets.SUFFIXES)}),
        help_text="CSV, TSV or a workbook, with a column “file” and any of “actor”, “emotion”, "
        "“action”, “scenario” and “take”.",
    )
    pattern = forms.CharField(
        label="Or a path pattern",
        required=False,
        max_length=MAX_LENGTH,
        help_text=f"Such as {PRESETS['emilya'].pattern}, or one of: {', '.join(PRESETS)}.",
    )

    def source(self) -> dict[str, Any]:
        """`pattern`, `sheet_name` and `sheet`. A sheet goes before a pattern left in the form."""
        if sheet := self.cleaned_data["sheet"]:
            return {"pattern": "", "sheet_name": sheet.name, "sheet": sheet.read()}
        return {"pattern": self.cleaned_data["pattern"], "sheet_name": "", "sheet": b""}


def new_import(request: HttpRequest) -> HttpResponse:
    form = NewImportForm(request)
    if form.is_valid():
        with explaining(form):
            folder, data = form.folder(request), form.cleaned_data
            batch = Import(corpus=staging.corpus_named(data["lab"], data["corpus"]))
            staging.start_upload(batch, folder)
            return redirect("import", batch.pk)
    return render(request, "console/import_new.html", {"form": form})


def _ending(batch: Import) -> dict[str, Any]:
    """What became of the files, and what is left to do."""
    corpus, imported = batch.corpus, batch.files.filter(state=ImportFile.State.IMPORTED)
    flagged = corpus.recordings.filter(flagged=True)
    skeletons = Skeleton.objects.filter(files__batch=batch).defer("question")
    return {
        "outcome": preview.outcome(batch),
        "skeletons": skeletons.annotate(size=Count("files")).order_by("pk"),
        "unrecorded": corpus.actors.filter(consent=Consent.UNRECORDED).count(),
        "flagged": imported.filter(digest__in=flagged.values("digest")).count(),
    }


def import_page(request: HttpRequest, pk: int) -> HttpResponse:
    batch = found(request, Import, pk)
    job = jobs_of(request).filter(pk=batch.job_id or 0).first()
    context: dict[str, Any] = {"batch": batch, "corpus": batch.corpus, "job": job}
    if (job and job.open) or not batch.files.exists():
        return render(request, "console/import.html", context)
    if batch.confirmed:
        return render(request, "console/import.html", context | _ending(batch))
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = LabelsForm(*posted, initial={"pattern": batch.pattern})  # type: ignore[misc]
    if form.is_valid():
        steps.set_labels(batch, **form.source())
        return redirect("import", pk)
    try:
        context["preview"] = preview.preview(batch)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "console/import_preview.html", {**context, "form": form})


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    batch = found(request, Import, pk)
    if "discard" in request.POST:
        staging.discard(batch)
        return redirect("corpora")
    steps.confirm(batch)
    return redirect("import", pk)


urls = [
    path("imports/new/", new_import, name="new-import"),
    path("imports/<int:pk>/", import_page, name="import"),
    path("imports/<int:pk>/decide/", decide, name="decide-import"),
]
