"""Finished analyses and their files."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import ReadOnlyModelViewSet

from analysis import runs
from analysis.models import Run
from analysis.reports.building import file_names
from analysis.reports.model import Report
from frontend.api.jobs import ProgressSerializer
from frontend.console.reports.showing import send_file
from frontend.lookup import found, user_of
from frontend.templating import public_url
from labs.access import visible
from labs.models import Job
from studies.models import Study
from studies.ratings import ratings_of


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


class Runs(ReadOnlyModelViewSet[Run]):
    """The finished analyses of the labs in which the token's user experiments, newest first."""

    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return visible(Run, user_of(self.request)).defer("report")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def file(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """One of the run's files. `report.json` holds all of it, and `report.zip` every file."""
        return send_file(request, self.get_object(), name)


class ReportChoicesSerializer(serializers.Serializer[dict[str, Any]]):
    simulated = serializers.BooleanField(default=False, help_text="Of simulated raters, not people")
    reference = serializers.CharField(required=False, allow_blank=True, max_length=200)
    merge = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(max_length=200), min_length=2),
        required=False,
        max_length=30,
    )


class ReportStateSerializer(serializers.Serializer[dict[str, Any]]):
    job = ProgressSerializer(allow_null=True)
    run = RunDetailSerializer(allow_null=True)


class StudyReport(APIView):
    """A study's newest perception report, which says if it is stale, and its newest job."""

    def _state(self, study: Study, simulated: bool, status: int) -> Response:
        jobs = Job.objects.filter(
            kind="perception", params__study=study.pk, params__simulated=simulated
        )
        state = {"job": jobs.order_by("pk").last(), "run": runs.latest_perception(study, simulated)}
        return Response(
            ReportStateSerializer(state, context={"request": self.request}).data, status
        )

    @extend_schema(
        parameters=[OpenApiParameter("simulated", bool)], responses=ReportStateSerializer
    )
    def get(self, request: Request, pk: int) -> Response:
        study = found(request, Study, pk)
        asked = ReportChoicesSerializer(data=request.query_params.dict())
        asked.is_valid(raise_exception=True)
        return self._state(study, asked.validated_data["simulated"], 200)

    @extend_schema(request=ReportChoicesSerializer, responses={202: ReportStateSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a report, unless the last one is current. Follow it with GET."""
        study = found(request, Study, pk)
        asked = ReportChoicesSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        if not ratings_of(study, asked.validated_data["simulated"]).exists():
            raise serializers.ValidationError("There are no ratings to analyse yet.")
        runs.update_results(study, **asked.validated_data)
        return self._state(study, asked.validated_data["simulated"], 202)


urls = [
    path("studies/<int:pk>/report/", StudyReport.as_view(), name="study-report"),
    path("runs/", Runs.as_view({"get": "list"}, detail=False), name="run-list"),
    path("runs/<int:pk>/", Runs.as_view({"get": "retrieve"}, detail=True), name="run-detail"),
    path(
        "runs/<int:pk>/files/<str:name>",
        Runs.as_view({"get": "file"}, detail=True),
        name="run-file",
    ),
]
