"""Rendering stimuli, and fetching their videos."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Corpus
from frontend.api.fields import Address, Given, Id
from frontend.api.filtering import Filters, Number, Text, Word
from frontend.api.jobs import JobSerializer, started
from frontend.api.resources import Resource, blaming, route, sends
from frontend.api.tables import Tabled, table_routes
from frontend.delivery import send
from studies.avatar.style import BODIES, CAMERAS, DISPLAYS, LIMITS, Style
from studies.models import SavedStyle, Stimulus
from studies.stimuli import batches, keeping
from studies.stimuli.styles import STANDARD


@extend_schema_field({"type": "object"})
class Settings(serializers.JSONField):
    pass


class StyleSerializer(Given):
    """What is left out is as in the standard style."""

    display = serializers.ChoiceField(list(DISPLAYS), required=False)
    body = serializers.ChoiceField(list(BODIES), required=False)
    camera = serializers.ChoiceField(list(CAMERAS), required=False)
    props = serializers.BooleanField(required=False)

    def get_fields(self) -> Any:
        fields, usual = super().get_fields(), asdict(Style())
        for name, (least, most, unit) in LIMITS.items():
            number: Any = (
                serializers.IntegerField if type(usual[name]) is int else serializers.FloatField
            )
            fields[name] = number(required=False, min_value=least, max_value=most, help_text=unit)
        return fields


class RenderingSerializer(Given):
    style = StyleSerializer(required=False)  # type: ignore[assignment]
    actor = Id(required=False, help_text="Only this one's clips. Likewise `emotion` and `action`.")
    emotion = Id(required=False)
    action = Id(required=False)
    join = serializers.IntegerField(
        default=1, min_value=1, max_value=4, help_text="Trials of a short action in one video."
    )


class Rendering(Resource):
    model = Corpus

    @extend_schema(request=RenderingSerializer, responses={202: JobSerializer})
    def render(self, request: Request, pk: int) -> Response:
        """Render its clips. A study renders its own, so this is for videos used elsewhere."""
        corpus, given = self.get_object(), self.given(RenderingSerializer)
        with blaming("style"):
            style = Style(**given.get("style", {}))
        labels = {name: given[name] for name in batches.LABELS if name in given}
        name = STANDARD if style == Style() else DISPLAYS[style.display]
        return started(request, batches.start(corpus, labels, style, name, given["join"]))


class StimulusSerializer(serializers.ModelSerializer[Stimulus]):
    url = Address("stimulus")
    video = Address("stimulus-video")
    clip = serializers.IntegerField(source="segment_id")
    actor = serializers.CharField(source="segment.recording.actor.code")
    emotion = serializers.CharField(source="segment.emotion.name", allow_null=True)
    action = serializers.CharField(source="segment.action.name", allow_null=True)
    style = Settings()  # type: ignore[assignment]
    seconds = serializers.FloatField(source="duration")
    bytes = serializers.IntegerField(source="size")
    synthetic = serializers.BooleanField(source="corpus.synthetic")

    class Meta:
        model = Stimulus
        fields = (
            *("id", "url", "video", "corpus", "clip", "kind", "actor", "emotion", "action"),
            *("style", "seconds", "bytes", "synthetic"),
        )


class StimulusFilters(Filters):
    clip = Number("segment")
    study = Number("studies", distinct=True)
    actor = Text("segment__recording__actor__code")
    emotion = Word("segment__emotion__name")
    action = Word("segment__action__name")

    class Meta:
        model = Stimulus
        fields = ("corpus", "kind")


class Stimuli(Tabled):
    """Those that are finished, and show nobody who has withdrawn."""

    model = Stimulus
    serializer_class = StimulusSerializer
    filterset_class = StimulusFilters

    def refined(self, rows: Any) -> Any:
        labels = ("segment__action", "segment__emotion", "segment__recording__actor")
        return keeping.on_show(rows).select_related("corpus", *labels)

    @sends("video/mp4")
    def video(self, request: Request, pk: int) -> HttpResponseBase:
        """Its video. Range and ETag requests work."""
        return send(request, self.get_object().file_name)


class SavedStyleSerializer(serializers.ModelSerializer[SavedStyle]):
    settings = Settings(help_text="To give as a `style`.")

    class Meta:
        model = SavedStyle
        fields = ("id", "lab", "name", "settings")


class Styles(Resource):
    """The styles that were saved in the console."""

    model = SavedStyle
    serializer_class = SavedStyleSerializer
    filterset_fields = ("lab",)


urls = [
    route("corpora/<int:pk>/render/", Rendering, "render", post="render"),
    route("styles/", Styles, "styles", get="list"),
    route("stimuli/", Stimuli, "stimuli", get="list"),
    *table_routes("stimuli", Stimuli, "stimuli"),
    route("stimuli/<int:pk>/", Stimuli, "stimulus", get="retrieve"),
    route("stimuli/<int:pk>/video.mp4", Stimuli, "stimulus-video", get="video"),
]
