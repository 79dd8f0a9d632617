"""A corpus's stimuli: watching, rendering, downloading and deleting them."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, Count, ExpressionWrapper, Q, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from corpus.models import Corpus, Segment
from frontend.console.jobs import jobs_of
from frontend.console.stimuli.filtering import FilterForm, style_token
from frontend.delivery import send
from frontend.lookup import found, user_of
from labs import files
from labs.access import visible
from labs.errors import InputError
from labs.models import Job
from labs.spreadsheets import write_csv
from studies.avatar.style import Style
from studies.models import SavedStyle, Stimulus
from studies.stimuli import batches, keeping
from studies.stimuli.styles import STANDARD

PAGE_SIZE = 24
_LABELS = ("segment__action", "segment__emotion", "segment__recording__actor")


class BatchForm(forms.Form):
    style = forms.ModelChoiceField(SavedStyle.objects.none(), required=False, empty_label=STANDARD)
    up_to = forms.TypedChoiceField(
        label="Short actions",
        coerce=int,
        choices=[(1, "One trial each"), *((n, f"Join up to {n} trials") for n in (2, 3, 4))],
    )

    def __init__(self, corpus: Corpus, data: Any = None) -> None:
        super().__init__(data)
        self.fields["style"].queryset = corpus.lab.styles.all()  # type: ignore[attr-defined]


def _opaque_name(stimulus: Stimulus) -> str:
    return f"{stimulus.key[:16]}.mp4"


def _back(request: HttpRequest, pk: int, *dropped: str) -> HttpResponse:
    kept = {k: v for k, v in request.GET.dict().items() if k not in ("page", *dropped)}
    return redirect(reverse("stimuli", args=[pk], query=kept))


def gallery(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    filters = FilterForm(corpus, request.GET)
    stimuli = filters.stimuli()
    shown = keeping.on_show(stimuli)
    rows = shown.select_related(*_LABELS).prefetch_related("sequels").order_by(*_LABELS, "pk")
    rows = rows.annotate(used=ExpressionWrapper(keeping.in_use(), BooleanField()))
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    recent = jobs_of(request).filter(kind__in=[batches.KIND, "videos"], params__corpus=pk)
    unfinished = Q(state__in=Job.OPEN) | Q(pk__in=[job.pk for job in recent[:1]])
    totals = {"count": Count("pk"), "size": Sum("size", default=0)}
    context = {
        "corpus": corpus,
        "filters": filters,
        "filtered": any(filters.cleaned_data.values()),
        "page": page,
        "cards": [(each, filters.style_names.get(style_token(each.style))) for each in page],
        "size": shown.aggregate(**totals)["size"],
        "unused": keeping.unused(stimuli).exclude(duration=None).aggregate(**totals),
        "clips": batches.picked(corpus, filters.labels()).count(),
        "has_motion": Segment.objects.clips(corpus).exists(),
        "batch": BatchForm(corpus),
        "jobs": recent.filter(unfinished).exclude(state=Job.State.DONE),
    }
    return render(request, "console/stimuli/gallery.html", context)


@require_POST
def start_batch(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = BatchForm(corpus, request.POST)
    if not form.is_valid():
        raise InputError("Choose one of the lab's styles, and how many trials to join.")
    saved, labels = form.cleaned_data["style"], FilterForm(corpus, request.GET).labels()
    style, name = (saved.style, saved.name) if saved else (Style(), STANDARD)
    batches.start(corpus, labels, style, name, form.cleaned_data["up_to"])
    return _back(request, pk, "style")


@require_POST
def delete_unused(request: HttpRequest, pk: int) -> HttpResponse:
    count = keeping.delete_unused(FilterForm(found(request, Corpus, pk), request.GET).stimuli())
    messages.success(request, f"Deleted {count:,} {'stimulus' if count == 1 else 'stimuli'}.")
    return _back(request, pk, "style")


@require_POST
def delete_upload(request: HttpRequest, pk: int) -> HttpResponse:
    stimulus = found(request, Stimulus, pk)
    keeping.delete_upload(stimulus)
    messages.success(request, "The video and its original are deleted.")
    return _back(request, stimulus.corpus_id)


def _on_show(request: HttpRequest, pk: int) -> Stimulus:
    return get_object_or_404(keeping.on_show(visible(Stimulus, user_of(request))), pk=pk)


def video(request: HttpRequest, pk: int) -> HttpResponseBase:
    stimulus = _on_show(request, pk)
    save_as = _opaque_name(stimulus) if "download" in request.GET else ""
    return send(request, stimulus.file_name, save_as)


def poster(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send(request, keeping.poster(_on_show(request, pk)))


class _Pipe(io.RawIOBase):
    """Holds what zipfile writes, until it is sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def _zipped(sheet: str, stored: dict[str, str]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        # A bare ZipInfo has a fixed date: a file's own would tell the order of rendering.
        archive.writestr(zipfile.ZipInfo("labels.csv"), sheet)
        for name, source in stored.items():
            entry, video = zipfile.ZipInfo(name), files.path(source)
            entry.file_size = video.stat().st_size
            with video.open("rb") as file, archive.open(entry, "w") as out:
                while block := file.read(2**20):
                    out.write(block)
                    yield pipe.drain()
    yield pipe.drain()


def archive(request: HttpRequest, pk: int) -> HttpResponseBase:
    """The filtered videos under their opaque names, with a sheet that says what each shows."""
    corpus = found(request, Corpus, pk)
    filters = FilterForm(corpus, request.GET)
    shown = keeping.on_show(filters.stimuli()).select_related(*_LABELS)
    stimuli = list(shown.annotate(further=Count("sequels")).order_by("key", "pk"))
    sheet = io.StringIO()
    write_csv(
        sheet,
        ["file", "actor", "emotion", "action", "trials", "seconds", "style", "made_up"],
        (
            [
                _opaque_name(each),
                each.segment.recording.actor.code,
                str(each.segment.emotion or ""),
                str(each.segment.action or ""),
                1 + each.further,
                round(each.duration or 0, 3),
                filters.style_names.get(style_token(each.style)),
                corpus.synthetic,
            ]
            for each in stimuli
        ),
    )
    body = _zipped(sheet.getvalue(), {_opaque_name(each): each.file_name for each in stimuli})
    headers = {"Content-Disposition": 'attachment; filename="stimuli.zip"'}
    return StreamingHttpResponse(body, content_type="application/zip", headers=headers)


urls = [
    path("corpora/<int:pk>/stimuli/", gallery, name="stimuli"),
    path("corpora/<int:pk>/stimuli.zip", archive, name="stimuli-archive"),
    path("corpora/<int:pk>/stimuli/render/", start_batch, name="render-stimuli"),
    path("corpora/<int:pk>/stimuli/delete/", delete_unused, name="delete-stimuli"),
    path("stimuli/<int:pk>/video.mp4", video, name="stimulus-video"),
    path("stimuli/<int:pk>/poster.jpg", poster, name="stimulus-poster"),
    path("stimuli/<int:pk>/delete/", delete_upload, name="delete-stimulus"),
]
