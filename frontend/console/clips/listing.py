"""The list of clips, and what can be done to many at once."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus import cutting
from corpus.labels.values import FIELDS
from corpus.labels.vocabulary import relabel
from corpus.models import Corpus, Recording, Segment
from corpus.removal import remove_recordings
from frontend.console.clips.forms import LabelForm
from frontend.console.clips.selection import ORDER, FilterForm
from frontend.console.jobs import jobs_of
from frontend.forms import explaining
from frontend.lookup import found
from labs.errors import InputError
from labs.models import Job

PAGE_SIZE = 50


class CutForm(forms.Form):
    by = forms.ChoiceField(
        label="Cut their recordings into",
        choices=[(name, method.title) for name, method in cutting.METHODS.items()],
    )
    again = forms.BooleanField(
        label="Replace the clips of those that are cut already", required=False
    )


class RemoveForm(forms.Form):
    sure = forms.BooleanField(label="Remove their whole recordings, with every clip of each")


def _ticked(request: HttpRequest) -> list[int]:
    return [int(pk) for pk in request.POST.getlist("clips") if pk.isdecimal() and len(pk) < 18]


def _chosen(request: HttpRequest, clips: QuerySet[Segment]) -> QuerySet[Segment]:
    if "everything" not in request.POST:
        # Matched here: in one query, SQLite tries each id on each of the corpus's recordings.
        listed = set(_ticked(request)).intersection(clips.values_list("pk", flat=True))
        clips = Segment.objects.filter(pk__in=listed)
    if not clips.exists():
        raise InputError("tick the clips that this is for")
    return clips


def _recordings(clips: QuerySet[Segment]) -> QuerySet[Recording]:
    return Recording.objects.filter(pk__in=clips.values("recording"))


def _label(corpus: Corpus, clips: QuerySet[Segment], data: dict[str, Any]) -> str:
    labels = {field: data[field] for field in FIELDS if data[field]}
    if not labels:
        raise InputError("type at least one label")
    changes = dict.fromkeys(clips.only("recording"), labels)
    return f"Clips with new labels: {len(relabel(corpus, changes, data['widen_consent'])):,}"


def _cut(corpus: Corpus, clips: QuerySet[Segment], data: dict[str, Any]) -> str:
    whole = clips if data["again"] else clips.filter(whole=True)
    recordings = _recordings(whole).exclude(motion_digest="").order_by("pk")
    if not (ids := list(recordings.values_list("pk", flat=True))):
        raise InputError("these are cut already, or are finished videos, which have no motion")
    cutting.start_cutting(corpus, ids, data["by"], data["again"])
    return "A recording in which nothing is found stays as it is, and its page says why."


def _remove(corpus: Corpus, clips: QuerySet[Segment], data: dict[str, Any]) -> str:
    return f"Recordings removed: {remove_recordings(corpus, _recordings(clips)):,}"


_DEEDS = {"label": (LabelForm, _label), "cut": (CutForm, _cut), "remove": (RemoveForm, _remove)}


def clip_list(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    filters = FilterForm(corpus, request.GET)
    clips, deed = filters.clips(), request.POST.get("do", "")
    deeds = {
        name: kind(request.POST if name == deed else None, use_required_attribute=False)
        for name, (kind, _) in _DEEDS.items()
    }
    if (form := deeds.get(deed)) and form.is_valid():
        with form.explaining() if isinstance(form, LabelForm) else explaining(form):
            said = _DEEDS[deed][1](corpus, _chosen(request, clips), form.cleaned_data)
            messages.success(request, said)
            gone = not FilterForm(corpus, request.GET).is_valid()
            return redirect(request.path if gone else request.get_full_path())
    # Only ids are sorted; the page's few rows are then fetched whole.
    ids = clips.order_by(*ORDER).values_list("pk", flat=True)
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    latest = jobs_of(request).filter(kind__in=["cut", "remap"], params__corpus=pk).first()
    context = {
        "corpus": corpus,
        "filters": filters,
        "vocabulary": filters.vocabulary,
        "page": page,
        "clips": Segment.objects.filter(pk__in=list(page)).with_labels().order_by(*ORDER),
        "deeds": deeds,
        "deed": deed,
        "ticked": _ticked(request),
        "job": latest if latest and latest.state != Job.State.DONE else None,
    }
    return render(request, "console/clips/list.html", context)


urls = [path("corpora/<int:pk>/clips/", clip_list, name="clips")]
