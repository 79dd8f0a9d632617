"""Starting classifier analyses, and labelling with saved models."""

from functools import cached_property
from typing import Any

import django_filters
from django.db.models import Exists, OuterRef
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.classifying import analysing, labelling
from analysis.classifying.options import MOST_GROUPS
from analysis.features.sets import SETS
from analysis.learning.methods import METHODS
from analysis.models.classifiers import Analysis, Classifier, Labelling
from analysis.reports.learning import ANALYSES, GROUPINGS, LABELS, LIMITS
from analysis.reports.model import made_up_notice
from corpus.labels.values import MAX_LENGTH
from corpus.models import Consent, Corpus
from frontend.api.fields import Address, Fields, Given, Id
from frontend.api.filtering import Filters, Number
from frontend.api.jobs import ProgressSerializer
from frontend.api.resources import NAMING, WITH_FILES, Resource, route
from frontend.api.uploads import Uploading, arrived
from frontend.lookup import found


def _names(**options: Any) -> serializers.ListField:
    name = serializers.CharField(max_length=MAX_LENGTH)
    return serializers.ListField(child=name, max_length=1000, **options)


def _limited(name: str) -> serializers.IntegerField:
    least, most = LIMITS[name]
    return serializers.IntegerField(required=False, min_value=least, max_value=most)


class NewAnalysisSerializer(Given):
    """Each analysis takes only some of the options, and has its own defaults."""

    corpus = Id()
    analysis = serializers.ChoiceField(list(ANALYSES), default="recognition")
    method = serializers.ChoiceField(list(METHODS), required=False)
    features = serializers.ChoiceField(list(SETS), required=False)
    labels = serializers.ChoiceField(LABELS, required=False)
    study = Id(required=False)
    group_by = serializers.ChoiceField(GROUPINGS, required=False)
    actions = _names(required=False)
    action_groups = serializers.DictField(
        child=_names(), required=False, help_text=f"{MOST_GROUPS} at most."
    )
    trees = _limited("trees")
    repeats = _limited("repeats")
    seed = _limited("seed")
    thesis = serializers.BooleanField(required=False)
    name = serializers.CharField(required=False, max_length=100)


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    analysis = serializers.CharField(source="kind")
    job = ProgressSerializer(allow_null=True)
    url = Address("analysis")
    report = Address("run-detail", "run_id", allow_null=True, help_text="Once the job is done.")
    summary = serializers.DictField(source="run.summary", allow_null=True)
    classifier = serializers.IntegerField(source="run.classifier.pk", allow_null=True)

    class Meta:
        model = Analysis
        fields = (
            *("id", "url", "corpus", "analysis", "options", "created_at", "job"),
            *("run", "report", "summary", "classifier"),
        )


class ClassifierSerializer(serializers.ModelSerializer[Classifier]):
    summary = serializers.JSONField(source="run.summary")
    objection = serializers.SerializerMethodField()

    class Meta:
        model = Classifier
        fields = (
            *("id", "name", "corpus", "run", "method", "feature_sets", "classes", "created_at"),
            *("synthetic", "simulated", "summary", "objection"),
        )

    def get_objection(self, classifier: Classifier) -> str:
        """Why the model can no longer be used. Empty if it can."""
        # Models that are alike in these two have the same answer, which takes a query.
        alike = f"{classifier.feature_sets} {vars(classifier)['bereft']}"
        if alike not in self._objections:
            self._objections[alike] = labelling.objection(classifier)
        return self._objections[alike]

    @cached_property
    def _objections(self) -> dict[str, str]:
        return {}


class NewLabellingSerializer(Uploading):
    corpus = Id(required=False, help_text="In place of files: label this one's clips.")

    def validate(self, attrs: Fields) -> Fields:
        if sum(bool(attrs.get(name)) for name in ("corpus", "upload", "files")) != 1:
            raise ValidationError("Give either a corpus's id, or files.")
        return attrs


class AnswerSerializer(serializers.Serializer[Fields]):
    file = serializers.CharField(required=False)
    clip = serializers.IntegerField(required=False)
    actor = serializers.CharField(required=False)
    intended = serializers.CharField(required=False, allow_null=True)
    seen = serializers.BooleanField(required=False, help_text="The model learnt from this actor.")
    label = serializers.CharField()  # type: ignore[assignment]
    probabilities = serializers.DictField(child=serializers.FloatField())
    notes = serializers.ListField(child=serializers.CharField())


class LabellingSerializer(serializers.ModelSerializer[Labelling]):
    job = ProgressSerializer(allow_null=True)
    url = Address("labelling")
    made_up = serializers.SerializerMethodField()
    answers = serializers.SerializerMethodField()

    class Meta:
        model = Labelling
        fields = ("id", "url", "classifier", "corpus", "job", "made_up", "answers", "failed")

    def get_made_up(self, done: Labelling) -> str:
        return made_up_notice(done.synthetic, done.classifier.simulated)

    @extend_schema_field(AnswerSerializer(many=True, allow_null=True))
    def get_answers(self, done: Labelling) -> Any:
        return done.answers


class AnalysisFilters(Filters):
    corpus = Number()
    analysis = django_filters.ChoiceFilter("kind", choices=[(name, name) for name in ANALYSES])


class Analyses(Resource):
    """Classifier analyses, with their progress and, at the end, their headline figures."""

    model = Analysis
    serializer_class = AnalysisSerializer
    filterset_class = AnalysisFilters

    def refined(self, rows: Any) -> Any:
        return rows.select_related("job", "run__classifier").defer("run__report")

    @extend_schema(request=NewAnalysisSerializer, responses={202: AnalysisSerializer})
    def create(self, request: Request) -> Response:
        """Start one. Ask its `url` until `job.state` is done, failed or cancelled."""
        given = self.given(NewAnalysisSerializer)
        corpus, kind = found(request, Corpus, given.pop("corpus")), given.pop("analysis")
        return self.shown(analysing.start(corpus, kind, **given).pk, 202)


class Classifiers(Resource):
    """Saved models. The analysis `model` makes one."""

    model = Classifier
    serializer_class = ClassifierSerializer
    filterset_fields = ("corpus",)

    def refined(self, rows: Any) -> Any:
        gone, own = Consent.WITHDRAWN, Classifier.objects.filter(pk=OuterRef("pk"))
        bereft = Exists(own.filter(actors__consent=gone))
        return (
            rows.select_related("run")
            .defer("run__report")
            .annotate(bereft=bereft | Exists(own.filter(recordings__actor__consent=gone)))
        )

    @extend_schema(request=NewLabellingSerializer, responses={202: LabellingSerializer})
    def label(self, request: Request, pk: int) -> Response:
        """Label a corpus's clips, or motion files. Ask `url` for the answers."""
        classifier, given = self.get_object(), self.given(NewLabellingSerializer)
        if "corpus" in given:
            started = labelling.start(classifier, found(request, Corpus, given["corpus"]))
        else:
            with arrived(request, given) as folder:
                started = labelling.start(classifier, folder)
        return Response(LabellingSerializer(started, context={"request": request}).data, 202)


class Labellings(Resource):
    """A model's answers, with calibrated probabilities. They are null until the job is done."""

    model = Labelling
    serializer_class = LabellingSerializer


_LABELLINGS = "classifiers/<int:pk>/labellings/"

urls = [
    route("analyses/", Analyses, "analyses", WITH_FILES, get="list", post="create"),
    route("analyses/<int:pk>/", Analyses, "analysis", get="retrieve"),
    route("classifiers/", Classifiers, "classifiers", get="list"),
    route("classifiers/<int:pk>/", Classifiers, "classifier", get="retrieve"),
    route(_LABELLINGS, Classifiers, "new-labelling", WITH_FILES, post="label"),
    route("labellings/<int:pk>/", Labellings, "labelling", NAMING, get="retrieve"),
]
