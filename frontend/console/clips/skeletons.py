"""Saying which joint is which, once for each skeleton that was not recognised."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus.models import ImportFile, Segment, Skeleton
from corpus.skeletons import Mirrored, give_answer, recordings_of
from frontend.forms import explaining
from frontend.lookup import found


class JointsForm(forms.Form):
    def __init__(self, request: HttpRequest, skeleton: Skeleton) -> None:
        from corpus.motion.mapping import ASKED_JOINTS, REQUIRED_JOINTS

        initial = skeleton.answer or skeleton.question["guess"]
        super().__init__(request.POST or None, initial=initial)
        names = [(name, name) for name in dict.fromkeys(skeleton.question["names"])]
        # Each left joint beside its right one.
        kinds = [joint.split("_")[-1] for joint in ASKED_JOINTS]
        for joint in sorted(ASKED_JOINTS, key=lambda joint: kinds.index(joint.split("_")[-1])):
            required = joint in REQUIRED_JOINTS
            self.fields[joint] = forms.ChoiceField(
                choices=[("", "" if required else "(not in the file)"), *names], required=required
            )


def skeleton_page(request: HttpRequest, pk: int) -> HttpResponse:
    skeleton = found(request, Skeleton, pk)
    form = JointsForm(request, skeleton)
    waiting = skeleton.files.filter(state=ImportFile.State.FAILED)
    latest = skeleton.files.select_related("batch__corpus").order_by("-pk").first()
    swapped = False
    if form.is_valid():
        with explaining(form):
            retried = waiting.order_by("-pk").first()
            answer = {joint: name for joint, name in form.cleaned_data.items() if name}
            try:
                give_answer(skeleton, answer, "mirrored" in request.POST)
            except Mirrored:
                swapped = True
                raise
            messages.success(request, "The joints are saved. Play a clip to check left and right.")
            if retried:
                return redirect("import", retried.batch_id)
            return redirect("clips", latest.batch.corpus_id) if latest else redirect("skeleton", pk)
    recordings = recordings_of(skeleton)
    context = {
        "form": form,
        "swapped": swapped,
        "question": {key: skeleton.question[key] for key in ("names", "parents", "pose")},
        "example": latest,
        "waiting": waiting.count(),
        "read": recordings.count(),
        "clip": Segment.objects.filter(recording__in=recordings, current=True).first(),
    }
    return render(request, "console/clips/skeleton.html", context)


urls = [path("skeletons/<int:pk>/", skeleton_page, name="skeleton")]
