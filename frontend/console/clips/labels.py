"""Correcting a whole corpus: by renaming, or by a sheet or pattern with a preview."""

import uuid
from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus import sheets
from corpus.labels.correcting import read_corrections
from corpus.labels.ranges import apply_ranges, read_ranges
from corpus.labels.renaming import rename
from corpus.labels.values import MAX_LENGTH
from corpus.labels.vocabulary import relabel
from corpus.models import Corpus, Segment
from frontend.console.clips.forms import ConsentForm
from frontend.console.clips.selection import vocabulary_of
from frontend.console.imports import LabelsForm
from frontend.lookup import found, user_of
from labs import files, uploads
from labs.errors import InputError

SHOWN = 200


class RenameForm(ConsentForm):
    label = forms.ChoiceField()
    name = forms.CharField(
        label="New name",
        max_length=MAX_LENGTH,
        help_text="The name of another of its kind merges the two.",
    )
    field_order = ["label", "name"]

    def __init__(self, corpus: Corpus, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self.fields["label"].choices = [("", "")] + [  # type: ignore[attr-defined]
            (
                f"{field.title()}s",
                [(f"{field}:{pk}", n or "(not named)") for pk, n in names.items()],
            )
            for field, names in vocabulary_of(corpus).items()
            if names
        ]


class KeptSheetForm(ConsentForm):
    """The sheet waits among the uploads between its preview and the decision."""

    kept = forms.UUIDField(widget=forms.HiddenInput, required=False)
    kept_name = forms.CharField(widget=forms.HiddenInput, required=False, max_length=255)

    def __init__(self, request: HttpRequest) -> None:
        self._user = user_of(request)
        data = request.POST.copy()
        if sheet := request.FILES.get("sheet"):
            key = uuid.uuid4()
            data["kept"], data["kept_name"] = str(key), PurePath(sheet.name or "").name
            uploads.receive(self._user, key, "sheet", sheet, sheet.size or 0)
            sheet.seek(0)
            data["pattern"] = ""
        elif data.get("pattern"):
            data["kept"] = ""
        if "apply" not in data:
            data.pop("widen_consent", None)
        super().__init__(data or None, request.FILES or None)

    def sheet_data(self) -> tuple[str, bytes]:
        key = self.cleaned_data["kept"]
        file = files.path(f"{uploads.folder_of(self._user, key)}/sheet") if key else None
        if not file or not file.exists():
            raise InputError("choose a sheet")
        return self.cleaned_data["kept_name"] or "sheet", file.read_bytes()

    def discard(self) -> None:
        if key := self.cleaned_data["kept"]:
            files.remove(uploads.folder_of(self._user, key))


class RelabelForm(KeptSheetForm, LabelsForm):
    field_order = ["sheet", "pattern"]


class RangesForm(KeptSheetForm):
    sheet = forms.FileField(
        label="Sheet of time ranges",
        required=False,
        widget=forms.FileInput({"accept": ",".join(sheets.SUFFIXES)}),
        help_text="CSV, TSV or a workbook, with one row a clip: “file”, “start”, “end” or "
        "“duration”, and any labels. Times are seconds, mm:ss or h:mm:ss.mmm, unless a heading "
        "says otherwise, as in “start frame” or “start (ms)”.",
    )
    field_order = ["sheet"]


def _relabel(corpus: Corpus, form: KeptSheetForm, widen: bool, keep: bool) -> dict[str, Any]:
    pattern = "" if form.cleaned_data["kept"] else form.cleaned_data["pattern"]
    name, data = ("", b"") if pattern else form.sheet_data()
    done = read_corrections(corpus, pattern, name, data)
    changes = relabel(corpus, done.labels, widen, keep)
    return {
        "summary": f"Clips with new labels: {len(changes):,}",
        "count": len(changes),
        "changes": changes[:SHOWN],
        "problems": list(done.problems.items()),
        "missing": done.missing,
    }


def _cut(corpus: Corpus, form: KeptSheetForm, widen: bool, keep: bool) -> dict[str, Any]:
    name, data = form.sheet_data()
    ranges = read_ranges(corpus, data, name)
    wholes = Segment.objects.filter(recording__corpus=corpus, whole=True)
    cut_before = set(wholes.filter(current=False).values_list("recording", flat=True))
    apply_ranges(corpus, ranges, widen, keep)
    clips = [(recording, cut) for recording, cuts in ranges.cuts.items() for cut in cuts]
    return {
        "summary": f"Recordings cut: {len(ranges.cuts):,}. Their clips: {len(clips):,}",
        "count": len(clips),
        "cuts": clips[:SHOWN],
        "replaced": sum(recording.pk in cut_before for recording in ranges.cuts),
        "missing": ranges.missing,
    }


def by_sheet(request: HttpRequest, pk: int, ranges: bool) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = RangesForm(request) if ranges else RelabelForm(request)
    context = {"corpus": corpus, "tab": "clips", "form": form, "ranges": ranges}
    if form.is_valid():
        # A sheet that has only just been chosen is always previewed first.
        applying = "apply" in request.POST and not request.FILES
        widen = form.cleaned_data["widen_consent"] or not applying
        context["ready"] = applying
        with form.explaining():
            preview = (_cut if ranges else _relabel)(corpus, form, widen, keep=applying)
            if applying:
                form.discard()
                messages.success(request, preview["summary"])
                return redirect("clips", pk)
            context |= {"preview": preview, "ready": preview["count"] > 0}
    return render(request, "console/clips/sheet.html", context)


def rename_label(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = RenameForm(corpus, request)
    if form.is_valid():
        with form.explaining():
            field, _, row = form.cleaned_data["label"].partition(":")
            name, widen = form.cleaned_data["name"], form.cleaned_data["widen_consent"]
            merged = rename(corpus, field, int(row), name, widen)
            messages.success(
                request, f"The {field} was {'merged into' if merged else 'renamed'} {name}."
            )
            return redirect("rename-label", pk)
    context = {"corpus": corpus, "tab": "clips", "form": form, "vocabulary": vocabulary_of(corpus)}
    return render(request, "console/clips/rename.html", context)


urls = [
    path("corpora/<int:pk>/labels/rename/", rename_label, name="rename-label"),
    path("corpora/<int:pk>/labels/", by_sheet, {"ranges": False}, name="relabel"),
    path("corpora/<int:pk>/ranges/", by_sheet, {"ranges": True}, name="ranges"),
]
