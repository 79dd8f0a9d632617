"""Creating, launching and watching a study."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from corpus.models import Corpus
from frontend.console.jobs import jobs_of
from frontend.delivery import send
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.access import visible
from labs.spreadsheets import write_csv
from studies import designing
from studies.avatar.style import Style
from studies.design import Design
from studies.models import Pool, Stimulus, Study

MAX_TEXT = 20_000
FILTERS = ("emotions", "actions", "actors")


class StudyForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="Participants see it.")
    per_cell = forms.IntegerField(
        label="Clips for each actor, emotion and action",
        initial=1,
        min_value=1,
        max_value=10_000,
        required=False,
        help_text="Drawn at random. Leave it empty to take them all.",
    )
    most = forms.IntegerField(
        label="Clips in all, at most", min_value=1, max_value=100_000, required=False
    )
    ratings_per_clip = forms.IntegerField(
        label="Ratings a clip", initial=24, min_value=1, max_value=1000
    )
    clips_per_rater = forms.IntegerField(
        label="Clips a rater", initial=16, min_value=1, max_value=500
    )

    def __init__(self, corpus: Corpus, data: Any) -> None:
        super().__init__(data)
        for name in FILTERS:
            rows = getattr(corpus, name).all()
            self.fields[name] = forms.ModelMultipleChoiceField(
                rows,
                initial=list(rows),
                required=rows.exists(),
                widget=forms.CheckboxSelectMultiple,
            )
        self.order_fields(["title", *FILTERS])

    def selection(self) -> designing.Selection:
        data = self.cleaned_data
        # With every box ticked there is no filter, so clips that lack that label stay in.
        filters: dict[str, Any] = {
            name: [row.pk for row in data[name]]
            for name in FILTERS
            if len(data[name]) < len(self.fields[name].initial)
        }
        return designing.Selection(per_cell=data["per_cell"], most=data["most"], **filters)


class TextsForm(forms.Form):
    consent = forms.CharField(
        widget=forms.Textarea({"rows": 8}),
        max_length=MAX_TEXT,
        help_text="Markdown. Add who runs the study, how to reach them, and your ethics approval.",
    )
    instructions = forms.CharField(widget=forms.Textarea({"rows": 8}), max_length=MAX_TEXT)
    debriefing = forms.CharField(widget=forms.Textarea({"rows": 3}), max_length=MAX_TEXT)
    name_action = forms.BooleanField(label="Tell raters each clip's action", required=False)


def study_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    studies = visible(Study, user).select_related("corpus").annotate(size=Count("items"))
    corpora = visible(Corpus, user).filter(recordings__isnull=False).distinct()
    context = {"studies": studies.order_by("-pk"), "corpora": corpora}
    return render(request, "console/studies.html", context)


def new_study(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = StudyForm(corpus, request.POST or None)
    if form.is_valid():
        with explaining(form):
            fields = {
                k: form.cleaned_data[k] for k in ("title", "ratings_per_clip", "clips_per_rater")
            }
            study = designing.create_study(
                Study(corpus=corpus, **fields), form.selection(), Style()
            )
            return redirect("study", study.pk)
    return render(request, "console/study_new.html", {"corpus": corpus, "form": form})


def study_page(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    size = study.stimuli.count()
    trials = "participants__trials"
    pools = study.pools.annotate(
        started=Count("participants", distinct=True),
        finished=Count("participants", Q(participants__finished_at__isnull=False), distinct=True),
        ratings=Count(trials, Q(**{f"{trials}__rated_at__isnull": False})),
    )
    target = size * study.ratings_per_clip
    context = {
        "study": study,
        "size": size,
        "target": target,
        "raters": -(-target // min(study.clips_per_rater, size or 1)),
        "pools": pools.order_by("pk"),
        "job": jobs_of(request).filter(pk=study.job_id or 0).first(),
        "obstacles": designing.obstacles(study) if study.state == Study.State.DRAFT else [],
    }
    return render(request, "console/study.html", context)


def texts(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    design, form = Design.load(study.design), TextsForm(request.POST or None, initial=study.design)
    if form.is_valid():
        designing.revise(study, replace(design, **form.cleaned_data))
        messages.success(request, "The texts are saved.")
        return redirect("study", pk)
    return render(
        request, "console/study_texts.html", {"study": study, "form": form, "design": design}
    )


def stimuli(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    labels = ("segment__action", "segment__emotion", "segment__recording__actor")
    rendered = study.stimuli.exclude(duration=None).select_related(*labels).order_by(*labels, "pk")
    page = Paginator(rendered, 24).get_page(request.GET.get("page"))
    return render(request, "console/study_stimuli.html", {"study": study, "page": page})


def video(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send(request, found(request, Stimulus, pk).file_name)


def completion_codes(request: HttpRequest, pk: int) -> HttpResponse:
    finished = (
        found(request, Pool, pk).participants.exclude(finished_at=None).order_by("finished_at")
    )
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="completion-codes.csv"'
    write_csv(
        response, ["code", "finished_at"], finished.values_list("completion_code", "finished_at")
    )
    return response


@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    if "launch" in request.POST:
        designing.launch(study)
    elif "delete" in request.POST:
        designing.delete_draft(study)
        return redirect("studies")
    else:
        designing.set_open(study, "reopen" in request.POST)
    return redirect("study", pk)


urls = [
    path("studies/", study_list, name="studies"),
    path("corpora/<int:pk>/studies/new/", new_study, name="new-study"),
    path("studies/<int:pk>/", study_page, name="study"),
    path("studies/<int:pk>/texts/", texts, name="study-texts"),
    path("studies/<int:pk>/stimuli/", stimuli, name="study-stimuli"),
    path("studies/<int:pk>/steer/", steer, name="steer-study"),
    path("pools/<int:pk>/codes.csv", completion_codes, name="completion-codes"),
    path("stimuli/<int:pk>/video.mp4", video, name="stimulus-video"),
]
