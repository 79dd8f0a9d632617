"""A corpus's feature tables."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import vectors
from analysis.features.sets import SETS
from corpus.models import Corpus, Segment
from frontend.api.clips import ClipLabelFilters
from frontend.api.fields import Given, Shown, texts
from frontend.api.jobs import JobSerializer, started
from frontend.api.resources import Resource, route
from frontend.api.tables import Tabled, described, table_routes
from frontend.lookup import found
from labs.errors import InputError
from labs.tables import Table

USUAL = vectors.FEATURES.name
_SET = OpenApiParameter("set", enum=list(SETS), default=USUAL)


class FeatureSetSerializer(Shown):
    name = serializers.CharField()
    summary = serializers.CharField()
    version = serializers.IntegerField()
    names = texts()
    lacking = serializers.IntegerField(help_text="Clips for which it has not been computed.")


class FeatureSetsSerializer(Shown):
    sets = FeatureSetSerializer(many=True)


class ComputingSerializer(Given):
    set = serializers.ChoiceField(list(SETS), default=USUAL)


class FeatureSets(Resource):
    model = Corpus

    @extend_schema(responses=FeatureSetsSerializer)
    def sets(self, request: Request, pk: int) -> Response:
        """The feature sets, and how far each is computed for this corpus."""
        self.get_object()
        sets = [
            {**vars(each), "names": each.names, "lacking": vectors.lacking(pk, name).count()}
            for name, each in SETS.items()
        ]
        return Response(FeatureSetsSerializer({"sets": sets}).data)

    @extend_schema(request=ComputingSerializer, responses={202: JobSerializer})
    def compute(self, request: Request, pk: int) -> Response:
        """Compute a set for the clips that lack it."""
        corpus, given = self.get_object(), self.given(ComputingSerializer)
        return started(request, vectors.start_computing(corpus, given["set"]))


class Features(Tabled):
    model = Segment
    filterset_class = ClipLabelFilters
    parameters = ("set",)

    def visible(self) -> Any:
        return Segment.objects.clips(found(self.request, Corpus, self.kwargs["pk"]))

    def table(self, rows: Any) -> Table:
        from analysis.vector_table import vector_table

        name = self.request.query_params.get("set", USUAL)
        if name not in SETS:
            raise ValidationError({"set": f"Give one of: {', '.join(SETS)}."})
        if vectors.lacking_among(rows, name).exists():
            raise InputError(
                "Some clips lack these features. POST to the corpus's features/ first."
            )
        return vector_table(rows, SETS[name])

    @described("csv", _SET)
    def csv(self, request: Request, pk: int = 0) -> HttpResponseBase:
        return super().csv(request)

    @described("parquet", _SET)
    def parquet(self, request: Request, pk: int = 0) -> HttpResponseBase:
        return super().parquet(request)


urls = [
    route("corpora/<int:pk>/features/", FeatureSets, "features", get="sets", post="compute"),
    *table_routes("corpora/<int:pk>/features", Features, "features"),
]
