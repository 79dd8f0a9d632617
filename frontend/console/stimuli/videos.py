"""Uploading finished videos."""

from django import forms
from django.db import transaction
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus.importing.staging import corpus_named
from corpus.labels.values import MAX_LENGTH
from corpus.models import Corpus
from frontend.console.imports import LabelsForm
from frontend.console.jobs import jobs_of
from frontend.console.uploading import UploadForm
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs import files, uploads
from labs.access import labs_of
from studies.models import VideoUpload
from studies.stimuli import uploading

FIELDS = ("actor", "emotion", "action")


class VideosForm(UploadForm, LabelsForm):
    actor = forms.CharField(required=False, max_length=MAX_LENGTH)
    emotion = forms.CharField(required=False, max_length=MAX_LENGTH)
    action = forms.CharField(required=False, max_length=MAX_LENGTH)

    def __init__(self, request: HttpRequest, corpus: Corpus | None) -> None:
        super().__init__(request.POST or None, request.FILES or None)
        self.fields["pattern"].help_text = "Such as {emotion}/{actor}_{take}.mp4."
        if corpus is None:
            labs = labs_of(user_of(request))
            self.fields["corpus"] = forms.CharField(
                max_length=100, help_text="A new name starts a corpus; the name of one adds to it."
            )
            self.fields["lab"] = forms.ModelChoiceField(labs, initial=labs[0], empty_label=None)
            if len(labs) == 1:
                self.fields["lab"].widget = forms.HiddenInput()


def _upload(request: HttpRequest, corpus: Corpus | None) -> HttpResponse:
    form = VideosForm(request, corpus)
    if form.is_valid():
        data = form.cleaned_data
        with explaining(form), transaction.atomic():
            upload = VideoUpload(
                corpus=corpus or corpus_named(data["lab"], data["corpus"]),
                folder=form.folder(request),
                labels={name: data[name] for name in FIELDS},
                **form.source(),
            )
            uploading.start(upload)
            return redirect("video-upload", upload.pk)
    batch = form.cleaned_data.get("batch") if form.is_bound else None
    earlier = corpus.video_uploads.defer("sheet").annotate(size=Count("files")) if corpus else None
    context = {
        "corpus": corpus,
        "tab": "stimuli",
        "base": "console/stimuli/base.html" if corpus else "console/base.html",
        "form": form,
        "arrived": batch and files.exists(uploads.folder_of(user_of(request), batch)),
        "refusal": uploading.NOT_MADE_UP if corpus and corpus.synthetic else "",
        "earlier": earlier.order_by("-pk")[:20] if earlier is not None else [],
    }
    return render(request, "console/stimuli/videos.html", context)


def add_videos(request: HttpRequest, pk: int) -> HttpResponse:
    return _upload(request, found(request, Corpus, pk))


def new_videos(request: HttpRequest) -> HttpResponse:
    """For a lab that has videos and no motion capture, and so no corpus yet."""
    if not labs_of(user_of(request)).exists():
        raise Http404
    return _upload(request, None)


def upload_page(request: HttpRequest, pk: int) -> HttpResponse:
    upload = found(request, VideoUpload, pk)
    job = jobs_of(request).filter(pk=upload.job_id or 0).first()
    outcome = None if job and job.open else uploading.outcome(upload)
    context = {"corpus": upload.corpus, "tab": "stimuli", "job": job, "outcome": outcome}
    return render(request, "console/stimuli/video_upload.html", context)


urls = [
    path("corpora/<int:pk>/videos/", add_videos, name="add-videos"),
    path("video-uploads/new/", new_videos, name="new-videos"),
    path("video-uploads/<int:pk>/", upload_page, name="video-upload"),
]
