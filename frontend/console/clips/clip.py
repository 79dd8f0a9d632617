"""One clip: its preview, labels, notes and downloads."""

from pathlib import PurePosixPath

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from corpus.labels.values import FIELDS
from corpus.labels.vocabulary import labels_of, relabel
from corpus.models import ImportFile, Recording, Segment
from corpus.removal import remove_recordings
from corpus.segments import check_motion
from corpus.storage import original_name
from frontend.console.clips.forms import LabelForm
from frontend.console.clips.selection import ORDER, vocabulary_of
from frontend.delivery import send
from frontend.downloads import attachment
from frontend.lookup import found
from labs.errors import InputError

MAX_WRITTEN = 150_000  # frames: ten minutes at 240 Hz, and some 150 MB of text


def _beyond(segment: Segment, side: str) -> QuerySet[Segment]:
    """The clips before (`lt`) or after (`gt`) this one in the corpus's list."""
    recording = segment.recording
    place = (recording.source_name, recording.pk, segment.start, segment.stop)
    beyond, level = Q(), Q()
    for column, value in zip(ORDER, place, strict=True):
        beyond |= level & Q(**{f"{column}__{side}": value})
        level &= Q(**{column: value})
    clips = Segment.objects.clips(recording.corpus_id, videos=True)
    return clips.filter(beyond).order_by(*ORDER)


def clip_page(request: HttpRequest, pk: int) -> HttpResponse:
    segment = found(request, Segment, pk)
    recording, corpus = segment.recording, segment.recording.corpus
    form = LabelForm(request.POST or None, initial=labels_of(segment))
    if form.is_valid():
        with form.explaining():
            labels = {field: form.cleaned_data[field] for field in FIELDS if field in request.POST}
            relabel(corpus, {segment: labels}, form.cleaned_data["widen_consent"])
            messages.success(request, "The labels are saved.")
            return redirect("clip", pk)
    source = ImportFile.objects.filter(batch__corpus=corpus, digest=recording.digest)
    context = {
        "corpus": corpus,
        "tab": "clips",
        "segment": segment,
        "recording": recording,
        "form": form,
        "vocabulary": vocabulary_of(corpus),
        "notes": sorted(recording.notes, key=lambda note: note.get("level") != "warning"),
        "siblings": recording.segments.filter(current=True).count(),
        "previous": _beyond(segment, "lt").last(),
        "next": _beyond(segment, "gt").first(),
        "skeleton": source.exclude(skeleton=None).values_list("skeleton", flat=True).first(),
    }
    return render(request, "console/clips/clip.html", context)


@require_GET
def original(request: HttpRequest, pk: int) -> HttpResponseBase:
    recording = found(request, Recording, pk)
    name, digest = PurePosixPath(recording.source_name), recording.digest
    if "skeleton" in request.GET and recording.companion_digest:
        name, digest = name.with_suffix(".asf"), recording.companion_digest
    return send(request, original_name(recording.corpus.lab_id, digest), name.name)


@require_GET
def written(request: HttpRequest, pk: int, suffix: str, rigid: bool = False) -> HttpResponse:
    from corpus.motion.writing import write_bvh, write_csv, write_rigid_bvh

    segment = found(request, Segment, pk)
    check_motion(segment.recording)
    if segment.stop - segment.start > MAX_WRITTEN:
        raise InputError(
            f"a clip of over {MAX_WRITTEN:,} frames is too long to download: cut it, "
            "or use `kinesphere convert` on the original"
        )
    write = write_csv if suffix == "csv" else write_rigid_bvh if rigid else write_bvh
    part = "canonical" if segment.whole else f"{segment.start}-{segment.stop}"
    name = f"{PurePosixPath(segment.recording.source_name).stem}_{part}{'_rigid' * rigid}.{suffix}"
    response = attachment(name, write(segment.motion()))
    response["Content-Type"] = f"text/{'csv' if suffix == 'csv' else 'plain'}; charset=utf-8"
    return response


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    recording = found(request, Recording, pk)
    remove_recordings(recording.corpus, Recording.objects.filter(pk=pk))
    messages.success(request, f"{recording.source_name} was removed.")
    return redirect("clips", recording.corpus_id)


urls = [
    path("segments/<int:pk>/", clip_page, name="clip"),
    path("segments/<int:pk>/clip.bvh", written, {"suffix": "bvh"}, name="clip-bvh"),
    path("segments/<int:pk>/rigid.bvh", written, {"suffix": "bvh", "rigid": True}, "rigid-bvh"),
    path("segments/<int:pk>/clip.csv", written, {"suffix": "csv"}, name="clip-csv"),
    path("recordings/<int:pk>/original", original, name="original"),
    path("recordings/<int:pk>/remove/", remove, name="remove-recording"),
]
