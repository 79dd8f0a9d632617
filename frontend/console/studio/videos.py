"""Reference videos. These addresses are the only way to their files."""

from django import forms
from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from corpus.models import Recording
from corpus.models.studio import ReferenceVideo
from corpus.studio import videos
from frontend.console.studio.material import uploaded
from frontend.console.studio.pages import MAX_SECONDS, choose_from, page, posted
from frontend.console.uploading import UploadForm
from frontend.delivery import send
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs import files
from labs.errors import InputError
from labs.uploads import folder_of


class PlaceForm(forms.Form):
    timecode = forms.CharField(
        label="Time code of the take's first frame",
        required=False,
        max_length=20,
        help_text="Such as 10:42:07:12, if the cameras and the motion capture shared a time code.",
    )
    offset = forms.FloatField(
        label="Or an offset, in seconds",
        required=False,
        min_value=-MAX_SECONDS,
        max_value=MAX_SECONDS,
        help_text="The video's time at the take's first frame: a clap's time in the video, minus "
        "its time in the take. It is negative if the camera started later.",
    )


class VideoField(forms.ModelChoiceField[ReferenceVideo]):
    def label_from_instance(self, video: ReferenceVideo) -> str:
        return f"{video.name} (with {video.recording.source_name})"


class VideosForm(PlaceForm, UploadForm):
    known = VideoField(
        ReferenceVideo.objects.none(),
        label="A video that runs on from another of this actor's takes",
        required=False,
        empty_label="None: upload files",
    )


def new_videos(request: HttpRequest, pk: int) -> HttpResponse:
    recording = found(request, Recording, pk)
    form = VideosForm(posted(request))
    others = ReferenceVideo.objects.filter(recording__actor=recording.actor_id)
    firsts = others.values("name", "duration").annotate(first=Min("pk")).values("first")
    known = others.filter(pk__in=firsts).exclude(recording=recording).select_related("recording")
    choose_from(form, "known", known)
    if not known:
        del form.fields["known"]
    # Files that arrived before a mistake in the form need not be sent again.
    sources = []
    if form.is_valid():
        folder = folder_of(user_of(request), form.cleaned_data["batch"])
        sources = [(each.name, each) for each in uploaded(folder)]
        with explaining(form):
            data = form.cleaned_data
            shared = [(v.name, files.path(v.original)) for v in [data.get("known")] if v]
            if not sources + shared:
                raise InputError("No video arrived. Choose one, and try again.")
            videos.attach_videos(recording, sources + shared, data["offset"], data["timecode"])
            files.remove(folder)
            return redirect("editor", pk)
    return page(
        request,
        recording.corpus,
        "videos_new",
        form=form,
        recording=recording,
        arrived=[name for name, _ in sources],
    )


def video_page(request: HttpRequest, pk: int) -> HttpResponse:
    video = found(request, ReferenceVideo, pk)
    if "remove" in request.POST:
        video.delete()
        return redirect("editor", video.recording_id)
    form = PlaceForm(posted(request), initial={"offset": round(video.offset, 3)})
    if form.is_valid():
        with explaining(form):
            timecode = form.cleaned_data["timecode"]
            # The offset is filled in already, so a time code is what the user has just typed.
            videos.move_video(video, None if timecode else form.cleaned_data["offset"], timecode)
            return redirect("editor", video.recording_id)
    return page(
        request,
        video.recording.corpus,
        "video",
        form=form,
        video=video,
        title=video.name,
        remove="this video and its cuts",
    )


@require_POST
def cut_again(request: HttpRequest, pk: int) -> HttpResponse:
    video = found(request, ReferenceVideo, pk)
    videos.cut_again(video)
    return redirect("editor", video.recording_id)


def original(request: HttpRequest, pk: int) -> HttpResponseBase:
    video = found(request, ReferenceVideo, pk)
    if video.withheld:
        raise Http404
    return send(request, video.original, save_as=video.name)


def cut(request: HttpRequest, pk: int, segment: int) -> HttpResponseBase:
    for each in found(request, ReferenceVideo, pk).cuts:
        if each.segment.pk == segment:
            return send(request, each.file)
    raise Http404


urls = [
    path("recordings/<int:pk>/reference-videos/new/", new_videos, name="new-reference-videos"),
    path("reference-videos/<int:pk>/", video_page, name="reference-video"),
    path("reference-videos/<int:pk>/cut/", cut_again, name="cut-reference-video"),
    path("reference-videos/<int:pk>/original", original, name="reference-original"),
    path("reference-videos/<int:pk>/cuts/<int:segment>.mp4", cut, name="reference-cut"),
]
