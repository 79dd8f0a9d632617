"""Source files, and cutting them into clips."""

from pathlib import PurePosixPath
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.continuous import searching
from corpus import cutting
from corpus.labels.values import MAX_LENGTH
from corpus.models import Recording
from corpus.removal import remove_recordings
from corpus.segments import MAX_CUTS, Cut, set_segments
from corpus.storage import original_name
from frontend.api.fields import Address, Given, Private, PrivateText, Shown
from frontend.api.filtering import Filters, Naming, Text
from frontend.api.resources import NAMING, Resource, route, sends
from frontend.delivery import send

WAYS = OpenApiParameter(
    "by",
    enum=[*cutting.METHODS, "actions"],
    required=True,
    description="`actions` gives what the last search has found.",
)


@extend_schema_field({"type": "array", "items": {"type": "object"}})
class Notes(Private):
    pass


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    url = Address("recording")
    actor = serializers.CharField(source="actor.code")
    file = PrivateText(source="source_name")
    sha256 = serializers.CharField(source="digest")
    notes = Notes(help_text="What the import repaired or guessed.")

    class Meta:
        model = Recording
        fields = (
            *("id", "url", "corpus", "actor", "file", "sha256"),
            *("rate", "frames", "flagged", "notes", "created_at"),
        )


class RecordingFilters(Filters):
    actor = Text("actor__code")
    file = Naming("source_name")
    sha256 = Text("digest")

    class Meta:
        model = Recording
        fields = ("corpus", "flagged")


def label_field() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=MAX_LENGTH)


class LabelsSerializer(Given):
    emotion = label_field()
    action = label_field()
    scenario = label_field()
    take = label_field()


class CutSerializer(Given):
    start = serializers.FloatField(min_value=0, max_value=10**6, help_text="Seconds.")
    end = serializers.FloatField(min_value=0, max_value=10**6)
    labels = LabelsSerializer(required=False, help_text="Those not given are the recording's.")

    def validate(self, attrs: Any) -> Cut:
        return Cut(**attrs)


class CutsSerializer(Given):
    cuts = serializers.ListField(child=CutSerializer(), max_length=MAX_CUTS)


class ClipIdsSerializer(Shown):
    clips = serializers.ListField(child=serializers.IntegerField())


class Recordings(Resource):
    model = Recording
    serializer_class = RecordingSerializer
    filterset_class = RecordingFilters

    def refined(self, rows: Any) -> Any:
        return rows.select_related("actor")

    @sends("application/octet-stream")
    def original(self, request: Request, pk: int) -> HttpResponseBase:
        """The file as it was imported."""
        recording = self.get_object()
        stored = original_name(recording.corpus.lab_id, recording.digest)
        return send(request, stored, PurePosixPath(recording.source_name).name)

    @extend_schema(parameters=[WAYS], responses=CutsSerializer)
    def propose(self, request: Request, pk: int) -> Response:
        """Cuts to look over, and to PUT back here. Nothing is changed."""
        recording, by = self.get_object(), request.query_params.get("by", "")
        cuts = searching.cuts(recording) if by == "actions" else cutting.propose(recording, by)
        return Response(CutsSerializer({"cuts": cuts}).data)

    @extend_schema(request=CutsSerializer, responses=ClipIdsSerializer)
    def cut(self, request: Request, pk: int) -> Response:
        """Make these its clips. With none, the whole recording is one clip again."""
        clips = set_segments(self.get_object(), self.given(CutsSerializer)["cuts"])
        return Response({"clips": [clip.pk for clip in clips]})

    def destroy(self, request: Request, pk: int) -> Response:
        """Remove it with its clips and stimuli, unless a study uses one."""
        remove_recordings(self.get_object().corpus, Recording.objects.filter(pk=pk))
        return Response(status=204)


_BY = {"parameters": ("by",), **NAMING}

urls = [
    route("recordings/", Recordings, "recordings", get="list"),
    route("recordings/<int:pk>/", Recordings, "recording", get="retrieve", delete="destroy"),
    route("recordings/<int:pk>/original", Recordings, "original", NAMING, get="original"),
    route("recordings/<int:pk>/cuts/", Recordings, "cuts", _BY, get="propose", put="cut"),
]
