"""Clips, and correcting their labels."""

from typing import Any

from django.db.models import F, Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.labels.correcting import read_corrections
from corpus.labels.vocabulary import relabel
from corpus.models import Consent, Corpus, Segment
from frontend.api.fields import Address, Given, PrivateText, Shown, texts
from frontend.api.filtering import Filters, Flag, Holds, Number, Text, Word
from frontend.api.imports import LabelSourceSerializer, label_source
from frontend.api.recordings import LabelsSerializer, label_field
from frontend.api.resources import WITH_FILES, Resource, route
from frontend.api.tables import Tabled, table_routes


class ClipSerializer(serializers.ModelSerializer[Segment]):
    url = Address("clip")
    corpus = serializers.IntegerField(source="recording.corpus_id")
    file = PrivateText(source="recording.source_name")
    actor = serializers.CharField(source="recording.actor.code")
    emotion = serializers.CharField(source="emotion.name", allow_null=True)
    action = serializers.CharField(source="action.name", allow_null=True)
    scenario = serializers.CharField(source="scenario.name", allow_null=True)
    start_frame = serializers.IntegerField(source="start")
    stop_frame = serializers.IntegerField(source="stop", help_text="The first one after it.")
    seconds = serializers.FloatField()
    synthetic = serializers.BooleanField()

    class Meta:
        model = Segment
        fields = (
            *("id", "url", "corpus", "recording", "file", "actor", "emotion", "action"),
            *("scenario", "take", "whole", "start_frame", "stop_frame", "seconds", "synthetic"),
        )


class ClipLabelFilters(Filters):
    recording = Number()
    actor = Text("recording__actor__code")
    emotion = Word("emotion__name")
    action = Word("action__name")
    scenario = Word("scenario__name")
    labelled = Holds(Q(emotion__isnull=False), help_text="It has an emotion.")
    whole = Flag(help_text="It is not cut from a longer take.")


class ClipFilters(ClipLabelFilters):
    corpus = Number("recording__corpus")


class WideningSerializer(Given):
    widen_consent = serializers.BooleanField(
        default=False, help_text="Allow a change to an actor who has consented to more."
    )


class ClipLabelsSerializer(LabelsSerializer, WideningSerializer):
    """An empty label removes it. The actor, given by name, changes for the whole recording."""

    actor = label_field()


class Clips(Tabled):
    """The current segments of actors who have not withdrawn."""

    model = Segment
    serializer_class = ClipSerializer
    filterset_class = ClipFilters

    def refined(self, rows: Any) -> Any:
        clips = rows.filter(current=True, recording__actor__consent__gt=Consent.WITHDRAWN)
        return clips.with_labels().annotate(
            seconds=(F("stop") - F("start")) / F("recording__rate"),
            synthetic=F("recording__corpus__synthetic"),
        )

    @extend_schema(request=ClipLabelsSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Correct its labels."""
        clip, labels = self.get_object(), self.given(ClipLabelsSerializer)
        widen = labels.pop("widen_consent")
        relabel(clip.recording.corpus, {clip: labels}, widen)
        return self.shown(pk)


class RelabellingSerializer(LabelSourceSerializer, WideningSerializer):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would change.")


class ChangeSerializer(Shown):
    file = serializers.CharField()
    labels = serializers.DictField(child=texts(), help_text="Each one's old and new text.")


class CorrectionsSerializer(Shown):
    changes = ChangeSerializer(many=True)
    problems = serializers.DictField(child=serializers.CharField(), help_text="By file.")
    missing = texts(help_text="In the sheet, but not in the corpus.")


class Corrections(Resource):
    model = Corpus

    @extend_schema(request=RelabellingSerializer, responses=CorrectionsSerializer)
    def relabel(self, request: Request, pk: int) -> Response:
        """Label its recordings anew. Labels that the sheet or pattern does not give stay."""
        corpus, given = self.get_object(), self.given(RelabellingSerializer)
        read = read_corrections(corpus, **label_source(given))
        changes = relabel(corpus, read.labels, given["widen_consent"], keep=not given["dry_run"])
        return Response(CorrectionsSerializer({**vars(read), "changes": changes}).data)


urls = [
    route("clips/", Clips, "clips", get="list"),
    *table_routes("clips", Clips, "clips"),
    route("clips/<int:pk>/", Clips, "clip", get="retrieve", patch="partial_update"),
    route("corpora/<int:pk>/labels/", Corrections, "relabel", WITH_FILES, post="relabel"),
]
