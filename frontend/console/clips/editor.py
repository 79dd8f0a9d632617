"""The segment editor, and the windows of motion that it and the preview play."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from analysis.continuous import searching
from corpus import cutting
from corpus.labels.vocabulary import Vocabulary, labels_of
from corpus.models import Recording, Segment
from corpus.segments import LABEL_FIELDS, Cut, check_motion, set_segments
from frontend.console.clips.selection import vocabulary_of
from frontend.delivery import send
from frontend.lookup import found
from labs.errors import InputError

MAX_POSES = 2000  # in one window
MAX_START = 2**31 - 1  # the most that a recording's count of frames can hold


class WindowForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=MAX_START)
    step = forms.IntegerField(min_value=1, max_value=1000)
    count = forms.IntegerField(min_value=1, max_value=MAX_POSES)


def _state(recording: Recording) -> dict[str, Any]:
    """The clips as the editor holds them. `version` changes when they do."""
    segments = list(
        Segment.objects.filter(recording=recording).with_labels().order_by("start", "stop")
    )
    whole = next(segment for segment in segments if segment.whole)
    inherited, current = labels_of(whole), [s for s in segments if s.current]

    def own(labels: dict[str, str]) -> dict[str, str]:
        differ = (field for field in LABEL_FIELDS if labels.get(field) != inherited.get(field))
        return {field: labels.get(field, "-") for field in differ}

    cuts = [
        asdict(Cut(s.begins, s.ends, own(labels_of(s))))
        for s in ([] if current == [whole] else current)
    ]
    version = hashlib.sha256(json.dumps(cuts).encode()).hexdigest()
    return {"cuts": cuts, "inherited": inherited, "version": version}


@require_GET
def editor(request: HttpRequest, pk: int) -> HttpResponse:
    recording = found(request, Recording, pk)
    check_motion(recording)
    warnings = [n for n in recording.notes if n.get("level") == "warning" and n.get("end")]
    context = {
        "corpus": recording.corpus,
        "tab": "clips",
        "recording": recording,
        "whole": recording.segments.get(whole=True),
        "state": {**_state(recording), "warnings": warnings},
        "methods": cutting.METHODS,
        "fields": LABEL_FIELDS,
        "vocabulary": vocabulary_of(recording.corpus),
    }
    return render(request, "console/clips/editor.html", context)


def _cuts(text: str) -> list[Cut]:
    try:
        return [
            Cut(
                float(cut["start"]),
                float(cut["end"]),
                {field: str(cut["labels"].get(field, "")) for field in LABEL_FIELDS},
            )
            for cut in json.loads(text)
        ]
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        raise InputError("the clips did not arrive whole: save them again") from None


@require_POST
def save(request: HttpRequest, pk: int) -> JsonResponse:
    recording = found(request, Recording, pk)
    cuts = _cuts(request.POST.get("cuts", ""))
    with transaction.atomic():
        Vocabulary(recording.corpus)  # of two who save at once, the second must see the first
        version = _state(recording)["version"]
        if request.POST.get("version") != version:
            text = "These clips were changed elsewhere meanwhile. Save again to replace that work."
            return JsonResponse({"error": text, "version": version}, status=409)
        set_segments(recording, cuts)
        return JsonResponse(_state(recording))


@require_GET
def proposal(request: HttpRequest, pk: int) -> JsonResponse:
    recording, by = found(request, Recording, pk), request.GET.get("by", "")
    cuts = searching.cuts(recording) if by == "actions" else cutting.propose(recording, by)
    return JsonResponse({"cuts": [asdict(cut) for cut in cuts]})


@require_GET
def energy(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send(request, cutting.energy_curve(found(request, Recording, pk)))


@require_GET
def poses(request: HttpRequest, pk: int) -> HttpResponse:
    """Every `step`th frame as floats: each joint's X, Y, Z and 1 if measured, then the gaze."""
    import numpy as np

    from corpus.motion.model import Part

    recording = found(request, Recording, pk)
    check_motion(recording)
    form = WindowForm({"start": 0, "step": 1, "count": 1, **request.GET.dict()})
    if (
        not form.is_valid()
        or (asked := form.cleaned_data)["step"] * asked["count"] > 50 * MAX_POSES
    ):
        raise InputError(f"a window has a start, a step and a count of up to {MAX_POSES} poses")
    start, step = min(asked["start"], recording.frames), asked["step"]
    motion = recording.motion(start, start + step * asked["count"])
    gaze = motion.orientations[::step, Part.HEAD, None, :, 2]
    points = np.concatenate([motion.positions[::step], gaze], 1)
    values = np.ones((*points.shape[:2], 4), "<f4")
    values[..., :3], values[:, :-1, 3] = points, motion.measured[::step]
    return HttpResponse(values.tobytes(), "application/octet-stream")


urls = [
    path("recordings/<int:pk>/", editor, name="editor"),
    path("recordings/<int:pk>/segments", save, name="save-segments"),
    path("recordings/<int:pk>/proposal", proposal, name="proposal"),
    path("recordings/<int:pk>/energy", energy, name="energy"),
    path("recordings/<int:pk>/poses", poses, name="poses"),
]
