"""The prompter, and the log that it leaves."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus.models import Consent, Recording
from corpus.models.studio import Alignment, Cue, CueLog, RunSheet
from corpus.studio import cues
from frontend.console.studio.pages import choose_from, page, posted
from frontend.downloads import csv_file
from frontend.forms import explaining
from frontend.lookup import found
from labs.errors import InputError


class RecordingField(forms.ModelChoiceField[Recording]):
    def label_from_instance(self, recording: Recording) -> str:
        return f"{recording.source_name} ({recording.duration:.0f} s)"


class AttachForm(forms.Form):
    recording = RecordingField(
        Recording.objects.none(), help_text="This actor's, and those that name no actor."
    )
    cue = forms.TypedChoiceField(label="A cue that you can find in it", coerce=int)
    seconds = forms.FloatField(
        label="Its time in the recording",
        min_value=-86400,
        max_value=86400,
        help_text="Seconds from the first frame; negative if it came before the recording began.",
    )

    def __init__(self, data: Any, log: CueLog, logged: list[Cue]) -> None:
        super().__init__(data)
        actor = log.sheet.actor
        recordings = actor.corpus.recordings.filter(actor__name__in=[actor.name, ""])
        recordings = recordings.exclude(motion_digest="").only("source_name", "frames", "rate")
        choose_from(self, "recording", recordings.order_by("source_name"))
        claps, starts = ([c for c in logged if c.kind == kind] for kind in ("clap", "start"))
        named = [
            (cue, f"Clap {number}, before step {cue.step + 1}")
            for number, cue in enumerate(claps, 1)
        ]
        named += [(cue, f"Start of step {cue.step + 1}") for cue in starts]
        self.fields["cue"].choices = [  # type: ignore[attr-defined]
            (cue.pk, f"{name} ({cue.at - logged[0].at:.1f} s in the log)") for cue, name in named
        ]


@require_POST
def new_log(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = found(request, RunSheet, pk)
    if sheet.actor.consent == Consent.WITHDRAWN:
        raise InputError("This actor has withdrawn.")
    return redirect("prompter", sheet.logs.create().pk)


@never_cache
def prompter(request: HttpRequest, pk: int) -> HttpResponse:
    log = found(request, CueLog, pk)
    sheet = log.sheet
    script = {
        "steps": sheet.steps,
        "fade": sheet.plan.get("fade", 0),
        "music": {piece.pk: reverse("piece-sound", args=[piece.pk]) for piece in sheet.music.all()},
        "cues": list(log.cues.values("key", "kind", "at", "step", "spare")),
    }
    context = {"log": log, "sheet": sheet, "script": script}
    return render(request, "console/studio/prompter.html", context)


@require_POST
def receive(request: HttpRequest, pk: int) -> HttpResponse:
    log = found(request, CueLog, pk)
    try:
        sent = json.loads(request.body)
    except (ValueError, RecursionError):
        raise InputError("Cues are sent as JSON.") from None
    cues.record(log, sent)
    return HttpResponse(status=204)


def log_page(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET of the form previews the clips, and a POST makes them."""
    log = found(request, CueLog, pk)
    logged = list(log.cues.all())
    form = AttachForm(posted(request) or request.GET or None, log, logged)
    context: dict[str, Any] = {}
    if form.is_valid():
        with explaining(form):
            recording, seconds = form.cleaned_data["recording"], form.cleaned_data["seconds"]
            cue = log.cues.get(pk=form.cleaned_data["cue"])
            if request.method == "POST":
                made = len(cues.attach(recording, cue, seconds).cuts)
                messages.success(
                    request, f"The recording is cut into {made} clip{pluralize(made)}."
                )
                return redirect("cue-log", pk)
            context["fit"] = cues.fit(recording, cue, seconds)
            context["replaced"] = recording.segments.filter(current=True, whole=False).count()
    first = logged[0].at if logged else 0
    takes = [(t.start - first, t.end - first, t.labels) for t in cues.takes_of(log)]
    return page(
        request,
        log.sheet.corpus,
        "log",
        log=log,
        form=form,
        takes=takes,
        size=len(logged),
        alignments=Alignment.objects.filter(cue__log=log).select_related("recording"),
        **context,
    )


def log_csv(request: HttpRequest, pk: int) -> HttpResponse:
    log = found(request, CueLog, pk)
    return csv_file(f"cues-{log.sheet.actor.code}-{pk}.csv", cues.LOG_COLUMNS, cues.log_rows(log))


@require_POST
def delete_log(request: HttpRequest, pk: int) -> HttpResponse:
    log = found(request, CueLog, pk)
    log.delete()
    return redirect("run-sheet", log.sheet_id)


urls = [
    path("run-sheets/<int:pk>/sessions/", new_log, name="new-cue-log"),
    path("cue-logs/<int:pk>/", log_page, name="cue-log"),
    path("cue-logs/<int:pk>/prompter/", prompter, name="prompter"),
    path("cue-logs/<int:pk>/cues", receive, name="cues"),
    path("cue-logs/<int:pk>/cues.csv", log_csv, name="cue-log-csv"),
    path("cue-logs/<int:pk>/delete/", delete_log, name="delete-cue-log"),
]
