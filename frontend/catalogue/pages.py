"""The pages that analysts read."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.models import Release
from frontend.lookup import found, user_of
from labs.access import visible
from labs.models import Role


def release_list(request: HttpRequest) -> HttpResponse:
    releases = visible(Release, user_of(request), Role.ANALYST)
    return render(request, "console/releases.html", {"releases": releases})


def release_page(request: HttpRequest, pk: int) -> HttpResponse:
    release = found(request, Release, pk, Role.ANALYST)
    return render(request, "console/release.html", {"release": release})
