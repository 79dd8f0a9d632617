"""Labs, their corpora, and the actors with their consent."""

from typing import Any

import django_filters
from django.db.models import Count, F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import erasing
from corpus.importing import staging
from corpus.models import Actor, Consent, Corpus
from frontend.api.fields import Address, Given, Id, PrivateText, Shown
from frontend.api.filtering import Filters, Naming, Text
from frontend.api.resources import Resource, blaming, route
from frontend.lookup import user_of
from labs.models import Lab, Role

MAX_ACTORS = 10_000  # in one request


class Level(serializers.ChoiceField):
    """A member of an ordered enumeration, by its name."""

    def __init__(self, levels: Any, **options: Any) -> None:
        super().__init__([name.lower() for name in levels.names], **options)
        self.levels = levels

    def to_internal_value(self, data: Any) -> Any:
        return self.levels[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return str(self.levels(value).name.lower())


class LabSerializer(serializers.ModelSerializer[Lab]):
    role = Level(Role, help_text="Yours.")

    class Meta:
        model = Lab
        fields = ("id", "name", "role")


class Labs(Resource):
    """The labs that you belong to."""

    model = Lab
    serializer_class = LabSerializer

    def visible(self) -> QuerySet[Any]:
        labs = Lab.objects.filter(memberships__user=user_of(self.request))
        return labs.annotate(role=F("memberships__role"))


class TermSerializer(Shown):
    id = serializers.IntegerField()
    name = serializers.CharField()


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    url = Address("corpus")
    recordings = serializers.IntegerField(source="size")
    emotions = TermSerializer(many=True)
    actions = TermSerializer(many=True)

    class Meta:
        model = Corpus
        fields = (
            *("id", "url", "lab", "name", "synthetic", "created_at"),
            *("recordings", "emotions", "actions"),
        )


class NewCorpusSerializer(Given):
    name = serializers.CharField(max_length=100)
    lab = Id(required=False, help_text="Needed if you experiment in several.")


class ConsentSerializer(Given):
    consent = Level(Consent, help_text="From `lab` on, each includes those before it.")


class ConsentsSerializer(ConsentSerializer):
    actors = serializers.ListField(child=Id(), min_length=1, max_length=MAX_ACTORS)


class CorpusFilters(Filters):
    name = Text(lookup_expr="iexact")

    class Meta:
        model = Corpus
        fields = ("lab", "synthetic")


class Corpora(Resource):
    model = Corpus
    serializer_class = CorpusSerializer
    filterset_class = CorpusFilters

    def refined(self, rows: Any) -> Any:
        return rows.annotate(size=Count("recordings")).prefetch_related("emotions", "actions")

    @extend_schema(
        request=NewCorpusSerializer, responses={201: CorpusSerializer, 200: CorpusSerializer}
    )
    def create(self, request: Request) -> Response:
        """Start a corpus. If the lab has one of that name, that is the answer, with 200."""
        given = self.given(NewCorpusSerializer)
        lab = self.lab(given.get("lab"))
        known = staging.find_corpus(lab, given["name"])
        with blaming("name"):
            return self.shown(staging.corpus_named(lab, given["name"]).pk, 200 if known else 201)

    @extend_schema(request=ConsentsSerializer, responses={204: None})
    def consent(self, request: Request, pk: int) -> Response:
        """Record what several of its actors have agreed to."""
        corpus, given = self.get_object(), self.given(ConsentsSerializer)
        actors = corpus.actors.filter(pk__in=given["actors"])
        if foreign := set(given["actors"]) - set(actors.values_list("pk", flat=True)):
            raise ValidationError({"actors": f"The corpus has no actor {min(foreign)}."})
        erasing.record_consent(actors, given["consent"])
        return Response(status=204)


class ActorSerializer(serializers.ModelSerializer[Actor]):
    url = Address("actor")
    name = PrivateText()
    consent = Level(Consent)
    recordings = serializers.IntegerField(source="size")

    class Meta:
        model = Actor
        fields = ("id", "url", "corpus", "code", "name", "consent", "recordings")


class ActorFilters(Filters):
    name = Naming(lookup_expr="iexact")
    consent = django_filters.TypedChoiceFilter(
        choices=[(name.lower(), name.lower()) for name in Consent.names],
        coerce=lambda name: Consent[name.upper()],
    )

    class Meta:
        model = Actor
        fields = ("corpus", "code")


class Actors(Resource):
    model = Actor
    serializer_class = ActorSerializer
    filterset_class = ActorFilters

    def refined(self, rows: Any) -> Any:
        return rows.annotate(size=Count("recordings"))

    @extend_schema(request=ConsentSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Record what they have agreed to."""
        actor = self.get_object()
        erasing.record_consent(Actor.objects.filter(pk=actor.pk), **self.given(ConsentSerializer))
        return self.shown(pk)


urls = [
    route("labs/", Labs, "labs", get="list"),
    route("corpora/", Corpora, "corpora", get="list", post="create"),
    route("corpora/<int:pk>/", Corpora, "corpus", get="retrieve"),
    route("corpora/<int:pk>/consent/", Corpora, "consent", post="consent"),
    route("actors/", Actors, "actors", get="list"),
    route("actors/<int:pk>/", Actors, "actor", get="retrieve", patch="partial_update"),
]
