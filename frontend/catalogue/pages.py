"""The pages that analysts read. Where a release is shared, they need no account."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import linebreaks_filter
from django.views.decorators.http import require_safe

from analysis.models import Release
from analysis.models.sharing import Access, AccessRequest
from analysis.sharing import rule
from analysis.sharing.granting import standing_of
from analysis.sharing.terms import terms_of
from frontend.catalogue.documents import TITLES, as_page
from frontend.catalogue.serving import (
    citations,
    file_named,
    files_url,
    read_text,
    send_file,
    visitor_of,
)
from labs.access import labs_of, visible

PER_PAGE = 30
MAX_SEARCH = 200
REPORT = "report.html"

File = dict[str, Any]
View = Callable[..., HttpResponseBase]


def of_release(view: View) -> View:
    """Hand `view` the release. To a visitor, a private one looks like one that does not exist."""

    @wraps(view)
    def find(request: HttpRequest, pk: int, **others: str) -> HttpResponseBase:
        visitor = visitor_of(request)
        if release := rule.releases_for(visitor).filter(pk=pk).first():
            return view(request, release, **others)
        if visitor:
            raise Http404
        return redirect_to_login(request.get_full_path())

    return find


def _shown(release: Release, key: str) -> list[File]:
    return [each for each in release.about.get(key, ()) if rule.may_read(release, each["file"])]


def _rows(release: Release, files: list[File]) -> list[tuple[list[File], str]]:
    """The files in the order of the release's contents, with what they hold."""
    left = {file["name"]: file for file in files}
    contents = release.about.get("contents", ())
    rows = [([left.pop(name) for name in names], what) for names, what in contents]
    return rows + [([file], "") for file in left.values()]


@login_not_required
@require_safe
def release_list(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    words = request.GET.get("q", "")[:MAX_SEARCH].replace("\0", "")
    releases = rule.matching(rule.releases_for(visitor), words).defer("files")
    page = Paginator(rule.current_versions(releases), PER_PAGE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "page": page,
        "words": words,
        "entries": [(each, terms_of(each.study), _shown(each, "samples")[:1]) for each in page],
    }
    if visitor:
        pending = visible(AccessRequest, visitor).filter(outcome=AccessRequest.Outcome.PENDING)
        studies = pending.values("study", "study__title").order_by("study")
        context["waiting"] = studies.annotate(count=Count("pk"))
    return render(request, "catalogue/list.html", context)


def frame_of(request: HttpRequest, release: Release) -> dict[str, Any]:
    """What catalogue/base.html shows."""
    visitor, names = visitor_of(request), {file["name"] for file in release.files}
    tabs = TITLES | {REPORT: "Perception report"}
    return {
        "release": release,
        "terms": terms_of(release.study),
        "allowed": rule.is_allowed(release),
        "newest": rule.newest_good(release),
        "manages": visitor and labs_of(visitor).filter(pk=release.study.corpus.lab_id).exists(),
        "documents": [
            (name, title)
            for name, title in tabs.items()
            if name in names and rule.may_read(release, name)
        ],
    }


@login_not_required
@require_safe
@of_release
def release_page(request: HttpRequest, release: Release) -> HttpResponse:
    context, visitor = frame_of(request, release), visitor_of(request)
    listed = [file | {"readable": rule.may_read(release, file["name"])} for file in release.files]
    context |= {
        "about": release.about | citations(request, release),
        "samples": _shown(release, "samples"),
        "figures": _shown(release, "figures"),
        "rows": _rows(release, [file for file in listed if "/" not in file["name"]]),
        "nested": [file for file in listed if "/" in file["name"]],
        "size": sum(file["bytes"] for file in listed),
        "versions": rule.releases_for(visitor).filter(study=release.study_id).defer("files"),
        "standing": visitor and standing_of(context["terms"], visitor),
        "base": files_url(request, release),
        "token": context["terms"].access != Access.OPEN,
        "readable": {file["name"] for file in listed if file["readable"]},
    }
    return render(request, "catalogue/release.html", context)


@login_not_required
@require_safe
@of_release
def release_file(request: HttpRequest, release: Release, name: str) -> HttpResponseBase:
    """A file as a browser shows it. Links between the documents lead here too."""
    if release.withdrawn:
        return render(request, "catalogue/base.html", frame_of(request, release), status=410)
    file_named(release, name)
    if not rule.may_read(release, name):
        return redirect("release-access", release.pk)
    if name not in TITLES:
        inline = name == REPORT or name.startswith((rule.FIGURES, rule.SAMPLES))
        return send_file(request, release, name, inline)
    text = read_text(release, name)
    shown = as_page(text) if name.endswith(".md") else linebreaks_filter(text)
    context = {"name": name, "title": TITLES[name], "text": shown}
    return render(request, "catalogue/document.html", frame_of(request, release) | context)
