"""Searching raw takes for their actions."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.continuous import searching
from analysis.models.sequences import Proposal, Search
from corpus.labels.values import MAX_LENGTH
from corpus.models import Consent, Corpus
from frontend.api.fields import Address, Given, Id, PrivateText, Shown, texts
from frontend.api.filtering import Filters, Number
from frontend.api.jobs import ProgressSerializer
from frontend.api.resources import Resource, route


class SearchSerializer(serializers.ModelSerializer[Search]):
    url = Address("search")
    order = texts()
    job = ProgressSerializer(allow_null=True)

    class Meta:
        model = Search
        fields = ("id", "url", "corpus", "order", "count", "adaptation", "job", "run")


class NewSearchSerializer(Given):
    corpus = Id()
    order = serializers.ListField(
        child=serializers.CharField(max_length=MAX_LENGTH),
        default=list,
        max_length=searching.MOST_ACTIONS,
        help_text="The actions, if all takes follow one script.",
    )
    count = serializers.IntegerField(
        required=False, min_value=1, max_value=searching.MOST_ACTIONS, help_text="In each take."
    )
    adaptation = serializers.ChoiceField(list(enumerate(searching.ADAPTATIONS)), default=0)


class Searches(Resource):
    model = Search
    serializer_class = SearchSerializer
    filterset_fields = ("corpus",)

    def refined(self, rows: Any) -> Any:
        return rows.select_related("job")

    @extend_schema(request=NewSearchSerializer, responses={202: SearchSerializer})
    def create(self, request: Request) -> Response:
        """Learn from the labelled clips, and search the raw takes. `proposals/` has the finds."""
        given = self.given(NewSearchSerializer)
        corpus = self.named(Corpus, "corpus", given.pop("corpus"))
        search = searching.start(corpus, "\n".join(given.pop("order")), **given)
        return self.shown(search.pk, 202)


class FindSerializer(Shown):
    start = serializers.FloatField(help_text="Seconds.")
    end = serializers.FloatField()
    label = serializers.CharField()  # type: ignore[assignment]
    votes = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="One for each of `emotions`."
    )


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    segments = FindSerializer(many=True)
    emotions = texts()
    problem = PrivateText()

    class Meta:
        model = Proposal
        fields = ("id", "recording", "segments", "emotions", "problem")


class ProposalFilters(Filters):
    corpus = Number("recording__corpus")
    recording = Number()


class Proposals(Resource):
    """What the last search found in each take. The recording's `cuts/` turns it into clips."""

    model = Proposal
    serializer_class = ProposalSerializer
    filterset_class = ProposalFilters

    def refined(self, rows: Any) -> Any:
        return rows.filter(recording__actor__consent__gt=Consent.WITHDRAWN).defer("lanes")


urls = [
    route("searches/", Searches, "searches", get="list", post="create"),
    route("searches/<int:pk>/", Searches, "search", get="retrieve"),
    route("proposals/", Proposals, "proposals", get="list"),
]
