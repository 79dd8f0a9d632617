"""A study's design and its choice of clips, as the API takes and gives them."""

from typing import Annotated, Any, Literal

from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import ConfigDict, Field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Corpus, Segment
from frontend.api.fields import Fields, Shown
from frontend.api.filtering import MAX_ID
from frontend.api.resources import Resource, blaming, route
from studies import designing
from studies.design import TEMPLATES, Design, from_template
from studies.design.conditions import Factor
from studies.design.file import FORMAT
from studies.running.quality import FLAGS
from studies.selection import Selection

Ids = Annotated[list[Annotated[int, Field(ge=1, le=MAX_ID)]], Field(max_length=10_000)]


def _optional(schema: Fields) -> None:
    del schema["required"]
    schema["properties"]["format"] = {"const": FORMAT}


class DesignChanges(Design):
    """Any of a design's settings, or a whole design file."""

    model_config = ConfigDict(json_schema_extra=_optional)

    label_key: str = Field(default="", max_length=40, description="The question about emotions.")
    factors: list[Factor] = Field(default=[], max_length=3)
    exclude_for: list[Literal[tuple(FLAGS)]] = Field(default=[], max_length=len(FLAGS))  # type: ignore[valid-type]


class SelectionChanges(Selection):
    """Ids to filter by, of which an empty list keeps all, and how to draw among the rest."""

    actors: Ids = []
    emotions: Ids = []
    actions: Ids = []


@extend_schema_field(Design)  # type: ignore[arg-type]
class DesignField(serializers.DictField):
    pass


@extend_schema_field(DesignChanges)  # type: ignore[arg-type]
class DesignChangesField(serializers.DictField):
    pass


@extend_schema_field(SelectionChanges)  # type: ignore[arg-type]
class SelectionField(serializers.DictField):
    pass


def changed_design(design: Fields, changes: Fields) -> Design:
    """A style changes setting by setting. Anything else is replaced whole."""
    merged = design | changes
    if merged.pop("format", FORMAT) != FORMAT:
        raise ValidationError({"design": f"Its format is not {FORMAT}."})
    if isinstance(changes.get("style"), dict):
        merged["style"] = design.get("style", {}) | changes["style"]
    with blaming("design"):
        return Design.load(DesignChanges.load(merged).dump())


def changed_selection(corpus: Corpus, selection: Fields, changes: Fields) -> Selection:
    with blaming("selection"):
        chosen = SelectionChanges.load(selection | changes)
    known: dict[str, Any] = {
        "actors": corpus.actors,
        "emotions": corpus.emotions,
        "actions": corpus.actions,
        "roles": Segment.objects.filter(recording__corpus=corpus),
    }
    for name in known.keys() & changes.keys():
        if foreign := set(getattr(chosen, name)) - set(known[name].values_list("pk", flat=True)):
            raise ValidationError({"selection": f"{name}: the corpus has no id {min(foreign)}."})
    return chosen


class TemplateSerializer(Shown):
    name = serializers.CharField()
    title = serializers.CharField()
    design = DesignField()


class TemplatesSerializer(Shown):
    templates = TemplateSerializer(many=True)


class Templates(Resource):
    model = Corpus

    @extend_schema(responses=TemplatesSerializer)
    def templates(self, request: Request, pk: int) -> Response:
        """The designs to start a study from, with this corpus's emotions."""
        emotions = designing.emotions_of(self.get_object())
        listed = [
            {"name": name, "title": title, "design": from_template(name, emotions).dump()}
            for name, (title, _) in TEMPLATES.items()
        ]
        return Response({"templates": listed})


urls = [route("corpora/<int:pk>/templates/", Templates, "templates", get="templates")]
