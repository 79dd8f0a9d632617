"""Listing and downloading releases."""

import json
from typing import Any
from urllib.parse import quote

import django_filters
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import APIException, NotAuthenticated, PermissionDenied
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from analysis.models import Release
from analysis.models.sharing import Access
from analysis.sharing import rule
from frontend.api import publishing, sharing
from frontend.api.basic import TokenAsPassword
from frontend.api.filtering import Filters, Flag, Holds, Number, Text, Time
from frontend.api.release_fields import ReleaseDetailSerializer, ReleaseSerializer
from frontend.api.schema import ErrorSerializer
from frontend.catalogue.serving import file_named, files_url, read_text, send_file, visitor_of
from frontend.templating import public_url

_GONE = OpenApiResponse(ErrorSerializer, "This version is withdrawn. `detail` says why.")
_FILE_HEADERS = [
    OpenApiParameter(name, str, OpenApiParameter.HEADER)
    for name in ("Range", "If-Range", "If-None-Match")
]


class Withdrawn(APIException):
    status_code = 410
    default_code = "withdrawn"


class ReleaseFilters(Filters):
    study = Number()
    version = Number()
    synthetic = Flag()
    simulated = Flag()
    withdrawn = Holds(~Q(lost=""))
    downloadable = Holds(Q(allowed=True, lost=""))
    access = django_filters.ChoiceFilter(choices=Access.choices)
    published_after = Time("published_at", "gt")
    q = Text(method="search", help_text="Words in the title, the description or the lab's name.")

    def search(self, releases: QuerySet[Release], name: str, words: str) -> QuerySet[Release]:
        return rule.matching(releases, words)


class Releases(ReadOnlyModelViewSet[Release]):
    """The releases that are shared, and those of the caller's labs, newest first."""

    queryset = Release.objects.none()
    permission_classes = [AllowAny]
    filterset_class = ReleaseFilters

    def get_queryset(self) -> QuerySet[Release]:
        return rule.releases_for(visitor_of(self.request))

    def get_serializer_class(self) -> type[ReleaseSerializer]:
        return ReleaseSerializer if self.action == "list" else ReleaseDetailSerializer

    def get_object(self) -> Release:
        if release := self.get_queryset().filter(pk=self.kwargs["pk"]).first():
            return release
        raise Http404 if visitor_of(self.request) else NotAuthenticated

    def _holding(self, name: str) -> Release:
        """The release, if the caller may read this file of it."""
        request, release = self.request, self.get_object()
        if release.withdrawn:
            instead = "The lab has not published a new version yet."
            if newest := rule.newest_good(release):
                address = public_url(request, "api:release-detail", newest.pk)
                instead = f"Use version {newest.version}: {address}"
            raise Withdrawn(f"{release.why_withdrawn} {instead}")
        file_named(release, name)
        if rule.may_read(release, name):
            return release
        page = public_url(request, "release", release.pk)
        if visitor_of(request):
            raise PermissionDenied(f"You have no access to the data now. See {page}", "no_access")
        raise NotAuthenticated(f"The data need access and a token. See {page}")

    @extend_schema(
        parameters=_FILE_HEADERS,
        responses={
            (200, "*/*"): OpenApiTypes.BINARY,
            (206, "*/*"): OpenApiTypes.BINARY,
            304: OpenApiResponse(description="Your copy is current."),
            410: _GONE,
        },
    )
    def file(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """One of the release's files, whose name may hold a slash. Its ETag is its SHA-256."""
        return send_file(request, self._holding(name), name)

    @extend_schema(responses={200: OpenApiTypes.OBJECT, 410: _GONE})
    def croissant(self, request: Request, pk: int) -> Response:
        """The release's Croissant description, with this server's addresses for its files."""
        release = self._holding("croissant.json")
        document, base = (
            json.loads(read_text(release, "croissant.json")),
            files_url(request, release),
        )
        for part in document["distribution"]:
            if "contentUrl" in part and "containedIn" not in part:
                part["contentUrl"] = base + quote(part["contentUrl"])
        return Response({"url": public_url(request, "release", pk)} | document)


def _reading(action: str, **options: Any) -> Any:
    return Releases.as_view({"get": action}, detail=action != "list", **options)


_PASSWORD_TOO = {"authentication_classes": [*Releases.authentication_classes, TokenAsPassword]}

urls = [
    path("releases/", _reading("list"), name="release-list"),
    path("releases/<int:pk>/", _reading("retrieve"), name="release-detail"),
    # A file's address ends in its name, as tools that go by the suffix expect.
    path(
        "releases/<int:pk>/files/<path:name>",
        _reading("file", **_PASSWORD_TOO),
        name="release-file",
    ),
    path(
        "releases/<int:pk>/croissant.json",
        _reading("croissant", **_PASSWORD_TOO),
        name="release-croissant",
    ),
    *publishing.urls,
    *sharing.urls,
]
