"""A study from its draft to its close."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Corpus
from frontend.api import designs
from frontend.api.fields import Address, Given, Id, Shown, texts
from frontend.api.jobs import JobSerializer, ProgressSerializer, started
from frontend.api.resources import Resource, route
from labs.errors import InputError
from studies import designing, piloting, readiness
from studies.design import TEMPLATES, from_template
from studies.languages import LANGUAGES
from studies.models import Item, Study
from studies.running import quality


class StudySummarySerializer(serializers.ModelSerializer[Study]):
    url = Address("study")
    job = ProgressSerializer(allow_null=True, help_text="It picks the clips and renders them.")

    class Meta:
        model = Study
        fields: tuple[str, ...] = (
            *("id", "url", "corpus", "title", "state", "job", "created_at", "launched_at"),
        )


class StudySerializer(StudySummarySerializer):
    design = designs.DesignField()
    selection = designs.SelectionField()

    class Meta(StudySummarySerializer.Meta):
        fields = (*StudySummarySerializer.Meta.fields, "design", "selection")


class StudyChangesSerializer(Given):
    title = serializers.CharField(required=False, max_length=200, help_text="Participants see it.")
    design = designs.DesignChangesField(default=dict)
    selection = designs.SelectionField(default=dict)


class NewStudySerializer(StudyChangesSerializer):
    """`design` holds changes to the template or, without one, a whole design."""

    corpus = Id()
    title = serializers.CharField(max_length=200, help_text="Participants see it.")
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    language = serializers.ChoiceField(list(LANGUAGES), default="en", help_text="The template's.")


def _share(who: str) -> serializers.FloatField:
    usual, largest = piloting.USUAL_SHARE, piloting.LARGEST_SHARE
    return serializers.FloatField(default=usual, min_value=0, max_value=largest, help_text=who)


class PilotSerializer(Given):
    careless = _share("The share of raters who answer at random.")
    vanishing = _share("The share who leave part-way.")
    raters = serializers.IntegerField(
        required=False, min_value=1, max_value=piloting.MOST_RATERS, help_text="At most."
    )


class EstimateSerializer(Shown):
    """Ratings, raters and cost are for one pool; trials, minutes and reward for one rater."""

    clips = serializers.IntegerField()
    conditions = serializers.IntegerField()
    ratings = serializers.IntegerField()
    raters = serializers.IntegerField()
    trials = serializers.IntegerField()
    minutes = serializers.IntegerField()
    reward = serializers.FloatField()
    cost = serializers.FloatField()


class ReadinessSerializer(Shown):
    estimate = EstimateSerializer()
    obstacles = texts(help_text="What stands in the way of a launch.")
    doubts = texts(help_text="What is allowed, but probably not meant.")


class Studies(Resource):
    model = Study
    filterset_fields = ("corpus", "state")

    def refined(self, rows: Any) -> Any:
        rows = rows.select_related("job").defer("job__params")
        return rows.defer("design", "selection") if self.action == "list" else rows

    def get_serializer_class(self) -> type[StudySummarySerializer]:
        return StudySummarySerializer if self.action == "list" else StudySerializer

    @extend_schema(request=NewStudySerializer, responses={201: StudySerializer})
    def create(self, request: Request) -> Response:
        """Make a draft, with an open link as its pool. Its job renders the stimuli."""
        given, start = self.given(NewStudySerializer), {}
        corpus = self.named(Corpus, "corpus", given["corpus"])
        if "template" in given:
            emotions = designing.emotions_of(corpus)
            start = from_template(given["template"], emotions, given["language"]).dump()
        elif "questions" not in given["design"]:
            raise ValidationError({"template": "Name one, or give a whole design."})
        design = designs.changed_design(start, given["design"])
        selection = designs.changed_selection(corpus, {}, given["selection"])
        return self.shown(designing.create_study(corpus, given["title"], design, selection).pk, 201)

    @extend_schema(request=StudyChangesSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a draft. What is not given stays. A pilot's ratings are dropped."""
        study, given = self.get_object(), self.given(StudyChangesSerializer)
        design = designs.changed_design(study.design, given["design"])
        selection = designs.changed_selection(study.corpus, study.selection, given["selection"])
        designing.revise(study, design, selection, given.get("title", ""))
        return self.shown(pk)

    @extend_schema(responses=ReadinessSerializer)
    def readiness(self, request: Request, pk: int) -> Response:
        """Its size and cost, and what is wrong."""
        study = self.get_object()
        found = {
            "estimate": readiness.estimate(study),
            "obstacles": readiness.obstacles(study),
            "doubts": readiness.doubts(study),
        }
        return Response(ReadinessSerializer(found).data)

    @extend_schema(request=None, responses={202: StudySerializer})
    def prepare(self, request: Request, pk: int) -> Response:
        """Draw a draft's clips again, from the corpus as it is now."""
        designing.prepare(self.get_object())
        return self.shown(pk, 202)

    @extend_schema(request=PilotSerializer, responses={202: JobSerializer})
    def pilot(self, request: Request, pk: int) -> Response:
        """Let simulated raters take it, a draft too, until they have filled a pool of their own.

        Their report is then made. While a pilot runs, this answers with its job.
        """
        study, given = self.get_object(), self.given(PilotSerializer)
        return started(request, piloting.start_pilot(study, **given))

    @extend_schema(request=None)
    def launch(self, request: Request, pk: int) -> Response:
        """Freeze the design, and open the pools' links."""
        designing.launch(self.get_object())
        return self.shown(pk)

    def _steer(self, state: Study.State) -> Response:
        study = self.get_object()
        if study.state == Study.State.DRAFT:
            raise InputError("The study has not been launched.")
        designing.set_state(study, state)
        return self.shown(study.pk)

    @extend_schema(request=None)
    def pause(self, request: Request, pk: int) -> Response:
        """Admit nobody new. Those who have begun can finish."""
        return self._steer(Study.State.PAUSED)

    @extend_schema(request=None)
    def resume(self, request: Request, pk: int) -> Response:
        """Admit people again."""
        return self._steer(Study.State.RUNNING)

    @extend_schema(request=None)
    def close(self, request: Request, pk: int) -> Response:
        """Admit nobody new, and compare each rater with the others."""
        return self._steer(Study.State.CLOSED)

    @extend_schema(request=None)
    def compare(self, request: Request, pk: int) -> Response:
        """Compare each rater with the others now, which sets their `flags`."""
        quality.compare_with_crowd(self.get_object())
        return self.shown(pk)

    @extend_schema(request=None, responses={201: StudySerializer})
    def clone(self, request: Request, pk: int) -> Response:
        """A draft with the same design and choice of clips."""
        return self.shown(designing.clone(self.get_object()).pk, 201)


class ItemSerializer(serializers.ModelSerializer[Item]):
    clip = serializers.IntegerField(source="stimulus.segment_id")
    condition = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = Item
        fields = ("id", "study", "stimulus", "clip", "role", "condition", "group", "block")


class Items(Resource):
    """What studies show: each stimulus, in each condition."""

    model = Item
    serializer_class = ItemSerializer
    filterset_fields = ("study", "role")

    def refined(self, rows: Any) -> Any:
        return rows.select_related("stimulus")


_STEPS = ("prepare", "pilot", "launch", "pause", "resume", "close", "compare", "clone")

urls = [
    route("studies/", Studies, "studies", get="list", post="create"),
    route("studies/<int:pk>/", Studies, "study", get="retrieve", patch="partial_update"),
    route("studies/<int:pk>/readiness/", Studies, "readiness", get="readiness"),
    *(route(f"studies/<int:pk>/{step}/", Studies, f"{step}-study", post=step) for step in _STEPS),
    route("items/", Items, "items", get="list"),
]
