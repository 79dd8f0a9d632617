"""Finished analyses and their files."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.pagination import CursorPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.viewsets import ReadOnlyModelViewSet

from analysis import runs
from analysis.models import Run
from analysis.reports.building import file_names
from analysis.reports.model import Report
from frontend.console.reports.showing import send_file
from frontend.lookup import user_of
from frontend.templating import public_url
from labs.access import visible


class RunFileSerializer(serializers.Serializer[dict[str, Any]]):
    name = serializers.CharField()
    url = serializers.URLField()


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields: tuple[str, ...] = (
            *("id", "kind", "title", "corpus", "study", "created_at"),
            *("settings", "inputs", "code_version", "summary"),
        )


class RunDetailSerializer(RunSerializer):
    stale = serializers.SerializerMethodField()
    files = serializers.SerializerMethodField()

    class Meta(RunSerializer.Meta):
        fields = (*RunSerializer.Meta.fields, "stale", "files")

    def get_stale(self, run: Run) -> bool | None:
        """Whether its data have changed since. Null for a kind of run that cannot tell."""
        return runs.is_stale(run)

    @extend_schema_field(RunFileSerializer(many=True))
    def get_files(self, run: Run) -> list[dict[str, str]]:
        request = self.context["request"]
        return [
            {"name": name, "url": public_url(request, "api:run-file", run.pk, name)}
            for name in file_names(Report.load(run.report))
        ]


class NewestRuns(CursorPagination):
    ordering = "-id"
    page_size = 100


class Runs(ReadOnlyModelViewSet[Run]):
    """The finished analyses of the labs in which the token's user experiments, newest first."""

    queryset = Run.objects.none()
    pagination_class = NewestRuns

    def get_queryset(self) -> QuerySet[Run]:
        return visible(Run, user_of(self.request)).defer("report")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    def perform_content_negotiation(
        self, request: Request, force: bool = False
    ) -> tuple[BaseRenderer, str]:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def file(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """One of the run's files. `report.json` holds all of it, and `report.zip` every file."""
        return send_file(request, self.get_object(), name)


urls = [
    path("runs/", Runs.as_view({"get": "list"}, detail=False), name="run-list"),
    path("runs/<int:pk>/", Runs.as_view({"get": "retrieve"}, detail=True), name="run-detail"),
    path(
        "runs/<int:pk>/files/<str:name>",
        Runs.as_view({"get": "file"}, detail=True),
        name="run-file",
    ),
]
