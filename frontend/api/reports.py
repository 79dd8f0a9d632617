"""Finished analyses and their files."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import imported, runs
from analysis.models import Run
from analysis.reports.building import file_names
from analysis.reports.model import Report
from frontend.api.authentication import sees_names
from frontend.api.fields import Given
from frontend.api.filtering import refuse_unknown
from frontend.api.jobs import ProgressSerializer
from frontend.api.resources import WITH_FILES, Resource, route, sends
from frontend.console.reports.showing import send_file
from frontend.templating import public_url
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


class Runs(Resource):
    """Finished analyses."""

    model = Run
    filterset_fields = ("lab", "corpus", "study", "kind")

    def refined(self, rows: Any) -> Any:
        return rows.defer("report")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    @sends("*/*")
    def file(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """One of the run's files. `report.json` holds all of it, and `report.zip` every file."""
        run = self.get_object()
        if run.kind == imported.KIND and not sees_names(request):
            raise PermissionDenied("A sheet's report repeats its names, so it needs a write token.")
        return send_file(request, run, name)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete the report of a rating sheet."""
        imported.remove(self.get_object())
        return Response(status=204)


class ChoicesSerializer(Given):
    reference = serializers.CharField(required=False, allow_blank=True, max_length=200)
    merge = serializers.ListField(
        child=serializers.ListField(
            child=serializers.CharField(max_length=200), min_length=2, max_length=60
        ),
        required=False,
        max_length=30,
    )


class ReportChoicesSerializer(ChoicesSerializer):
    simulated = serializers.BooleanField(default=False, help_text="Of simulated raters, not people")


class ReportStateSerializer(serializers.Serializer[dict[str, Any]]):
    job = ProgressSerializer(allow_null=True)
    run = RunDetailSerializer(allow_null=True)


class StudyReport(Resource):
    """A study's newest perception report, which says if it is stale, and its newest job."""

    model = Study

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
    def latest(self, request: Request, pk: int) -> Response:
        study = self.get_object()
        asked = ReportChoicesSerializer(data=request.query_params.dict())
        asked.is_valid(raise_exception=True)
        return self._state(study, asked.validated_data["simulated"], 200)

    @extend_schema(request=ReportChoicesSerializer, responses={202: ReportStateSerializer})
    def start(self, request: Request, pk: int) -> Response:
        """Start a report, unless the last one is current. Follow it with GET."""
        refuse_unknown(request, ())
        study = self.get_object()
        given = self.given(ReportChoicesSerializer)
        if not ratings_of(study, given["simulated"]).exists():
            raise serializers.ValidationError("There are no ratings to analyse yet.")
        runs.update_results(study, **given)
        return self._state(study, given["simulated"], 202)


_REPORT = {"parameters": ("simulated",), **WITH_FILES}

urls = [
    route(
        "studies/<int:pk>/report/", StudyReport, "study-report", _REPORT, get="latest", post="start"
    ),
    route("runs/", Runs, "run-list", get="list"),
    route("runs/<int:pk>/", Runs, "run-detail", get="retrieve", delete="destroy"),
    route("runs/<int:pk>/files/<str:name>", Runs, "run-file", get="file"),
]
