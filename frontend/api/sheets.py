"""The perception report of ratings that were gathered elsewhere."""

from typing import Any

from django.db.models import OuterRef, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import imported
from analysis.models import Run
from frontend.api.fields import Address, Id
from frontend.api.jobs import ProgressSerializer
from frontend.api.reports import ChoicesSerializer
from frontend.api.resources import WITH_FILES, Resource, route
from frontend.api.uploads import Uploading, arrived
from labs.models import Job


class RatingSheetSerializer(serializers.ModelSerializer[Job]):
    url = Address("rating-sheet")
    job = ProgressSerializer(source="*")
    run = serializers.IntegerField(allow_null=True)
    report = Address("run-detail", "run", allow_null=True, help_text="Once the job is done.")

    class Meta:
        model = Job
        fields = ("id", "url", "lab", "created_at", "job", "run", "report")


class NewRatingSheetSerializer(Uploading, ChoicesSerializer):
    lab = Id(required=False, help_text="Needed if you experiment in several.")
    scales = serializers.ListField(
        child=serializers.CharField(max_length=200),
        default=list,
        max_length=200,
        help_text="The columns of numbers that are answers. By default, all that can be.",
    )


class RatingSheets(Resource):
    model = Job
    serializer_class = RatingSheetSerializer
    filterset_fields = ("lab",)

    def refined(self, rows: Any) -> Any:
        runs = Run.objects.filter(folder=OuterRef("chain")).values("pk")
        return rows.filter(kind=imported.KIND).annotate(run=Subquery(runs[:1]))

    @extend_schema(request=NewRatingSheetSerializer, responses={202: RatingSheetSerializer})
    def create(self, request: Request) -> Response:
        """Analyse one sheet, with `rater`, `stimulus`, `intended` and answers. It is not kept."""
        given = self.given(NewRatingSheetSerializer)
        lab, choices = (
            self.lab(given.get("lab")),
            (given.get("reference", ""), given.get("merge", [])),
        )
        with arrived(request, given) as folder:
            return self.shown(imported.start(lab, folder, given["scales"], *choices).pk, 202)


urls = [
    route("rating-sheets/", RatingSheets, "rating-sheets", WITH_FILES, get="list", post="create"),
    route("rating-sheets/<int:pk>/", RatingSheets, "rating-sheet", get="retrieve"),
]
