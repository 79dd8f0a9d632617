"""Publishing releases, and reviewing the free text that they may hold."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis import erasing
from analysis.releases import publishing, texts
from analysis.releases.licences import LICENCES
from analysis.releases.names import KnownNames
from analysis.releases.settings import ANSWERS, Settings
from frontend.console.jobs import jobs_of
from frontend.console.results import raters_shown
from frontend.forms import explaining
from frontend.lookup import found
from frontend.settings_form import SettingsForm
from labs.errors import InputError
from labs.models import Job
from studies.models import Stimulus, Study

TEXTS_A_PAGE = 100
TRIED_UNASKED = 20_000  # ratings. With more, the rule would hold the page up for half a second
_PARTS = {
    "rule": ("min_ratings", "min_agreement"),
    "citation": ("title", "description", "authors", "licence", "doi"),
    "datasheet": ANSWERS,
    "privacy": ("min_group", "pool_names", "consent_text", "uploaded_videos", "not_names"),
    "deadline": ("before_deadline",),
}


def _form(request: HttpRequest, study: Study, settings: Settings) -> SettingsForm:
    form = SettingsForm(request.POST or None)
    licences = {key: f"{key}: {name}" if url else name for key, (name, url) in LICENCES.items()}
    form.add(Settings, list(Settings.model_fields), settings.dump(), licences)
    for name in ("description", "authors", "not_names", *ANSWERS):
        form.fields[name].required = False
        form.fields[name].widget.attrs["rows"] = 3
    form.fields["title"].widget.attrs["placeholder"] = study.title
    form.fields["authors"].widget.attrs["placeholder"] = study.corpus.lab.name
    return form


def _preview(study: Study, simulated: bool, settings: Settings, asked: bool) -> dict[str, Any]:
    raters = study.participants.filter(pool__simulated=simulated).count()
    tried = asked or raters * study.plan.clips_per_rater <= TRIED_UNASKED
    try:
        kept = publishing.preview(study, simulated, settings if tried else None)
    except InputError as error:
        return {"obstacle": str(error)}
    return {
        "kept": kept,
        "asks_text": bool(texts.text_columns(study.plan)),
        "approved": study.approved_texts.count(),
        "filmed": study.stimuli.filter(kind=Stimulus.Kind.UPLOADED).exists(),
    }


def study_releases(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    erasing.retire(study.releases.all())
    raters, settings = raters_shown(request, study), publishing.next_settings(study)
    job = jobs_of(request).filter(kind="release", params__study=pk).first()
    if job and job.state != Job.State.DONE:  # what was typed for it is not lost
        settings = Settings.load(job.params.get("settings", {})).changed(before_deadline=False)
    form = _form(request, study, settings)
    asked = "preview" in request.POST
    if form.is_valid():
        with explaining(form):
            settings = Settings.load(form.cleaned_data)
            if not asked:
                publishing.publish(study, raters["simulated"], settings)
                return redirect(request.get_full_path())
    busy = job and job.open and not form.is_bound
    context = {
        "study": study,
        "raters": raters,
        "form": form,
        "parts": {part: [form[name] for name in names] for part, names in _PARTS.items()},
        "job": job,
        "releases": list(study.releases.defer("files")),
        "newest": publishing.last_version(study),
        **({} if busy else _preview(study, raters["simulated"], settings, asked)),
    }
    return render(request, "console/study_releases.html", context)


@require_POST
def release_again(request: HttpRequest, pk: int) -> HttpResponse:
    newest = publishing.last_version(found(request, Study, pk))
    try:
        if newest and newest.withdrawn:  # or else this is the second click of two
            publishing.publish_again(newest)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("study-releases", pk)


def study_free_texts(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    raters = raters_shown(request, study)
    if request.method == "POST":
        read, approved = (request.POST.getlist(name) for name in ("read", "approved"))
        texts.review(study, raters["simulated"], read, approved)
        messages.success(request, "Your choices are saved. They apply from the next version.")
        return redirect(request.get_full_path())
    pages = Paginator(texts.free_texts(study, raters["simulated"]), TEXTS_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    known = KnownNames(study, publishing.next_settings(study).not_names)
    rows = [(each, known.found_in(each.text)) for each in page]
    context = {"study": study, "raters": raters, "page": page, "rows": rows}
    return render(request, "console/study_free_texts.html", context)


urls = [
    path("studies/<int:pk>/releases/", study_releases, name="study-releases"),
    path("studies/<int:pk>/releases/texts/", study_free_texts, name="study-free-texts"),
    path("studies/<int:pk>/releases/again/", release_again, name="study-release-again"),
]
