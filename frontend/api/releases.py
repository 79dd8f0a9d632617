"""Listing releases and downloading their files."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ReadOnlyModelViewSet

from analysis.models import Release
from frontend.delivery import send
from frontend.lookup import user_of
from frontend.templating import public_url
from labs.access import visible
from labs.models import Role


class Withdrawn(APIException):
    status_code = 410
    default_detail = "Someone in this release has taken back their consent. Ask for a new version."


class FileSerializer(serializers.Serializer[dict[str, Any]]):
    name = serializers.CharField()
    bytes = serializers.IntegerField()
    sha256 = serializers.CharField()
    url = serializers.URLField()


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    counts = serializers.DictField(child=serializers.IntegerField())
    files = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields = (
            *("id", "title", "version", "published_at"),
            *("synthetic", "simulated", "withdrawn", "counts", "files"),
        )

    @extend_schema_field(FileSerializer(many=True))
    def get_files(self, release: Release) -> list[dict[str, Any]]:
        request = self.context["request"]
        return [
            {**file, "url": public_url(request, "api:release-file", release.pk, file["name"])}
            for file in release.files
        ]


class Releases(ReadOnlyModelViewSet[Release]):
    """The releases of the labs that the token's user belongs to, newest first."""

    queryset = Release.objects.none()
    serializer_class = ReleaseSerializer
    lookup_value_regex = "[0-9]+"

    def get_queryset(self) -> QuerySet[Release]:
        return visible(Release, user_of(self.request), Role.ANALYST)

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def file(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """One of the release's files. Range and ETag requests work."""
        release = self.get_object()
        if release.withdrawn:
            raise Withdrawn
        if name not in (file["name"] for file in release.files):
            raise Http404
        return send(request, f"{release.folder}/{name}", save_as=name)


router = SimpleRouter()
router.register("releases", Releases, "release")
# A file's address ends in its name, as tools that go by the suffix expect.
file = Releases.as_view({"get": "file"}, detail=True)

urls = [path("releases/<int:pk>/files/<str:name>", file, name="release-file"), *router.urls]
