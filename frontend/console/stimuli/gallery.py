"""A corpus's stimuli: watching, rendering, downloading and deleting them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, Count, ExpressionWrapper, Q, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from corpus.models import Corpus, Segment
from frontend.console.jobs import jobs_of
from frontend.console.stimuli.archive import opaque_name
from frontend.console.stimuli.filtering import FilterForm, style_token
from frontend.delivery import send
from frontend.lookup import found, user_of
from labs.access import visible
from labs.errors import InputError
from labs.models import Job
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
    save_as = opaque_name(stimulus.key) if "download" in request.GET else ""
    return send(request, stimulus.file_name, save_as)


def poster(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send(request, keeping.poster(_on_show(request, pk)))


urls = [
    path("corpora/<int:pk>/stimuli/", gallery, name="stimuli"),
    path("corpora/<int:pk>/stimuli/render/", start_batch, name="render-stimuli"),
    path("corpora/<int:pk>/stimuli/delete/", delete_unused, name="delete-stimuli"),
    path("stimuli/<int:pk>/video.mp4", video, name="stimulus-video"),
    path("stimuli/<int:pk>/poster.jpg", poster, name="stimulus-poster"),
    path("stimuli/<int:pk>/delete/", delete_upload, name="delete-stimulus"),
]
