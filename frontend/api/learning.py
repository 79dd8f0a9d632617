"""Starting classifier analyses, and labelling with saved models."""

import uuid
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.classifying import analysing, labelling
from analysis.features.sets import SETS
from analysis.learning.methods import METHODS
from analysis.models.classifiers import Analysis, Classifier, Labelling
from analysis.reports.learning import ANALYSES, GROUPINGS, LABELS
from analysis.reports.model import made_up_notice
from corpus.models import Corpus
from frontend.api.jobs import ProgressSerializer
from frontend.lookup import found, user_of
from frontend.templating import public_url
from labs import uploads
from labs.access import visible

Fields = dict[str, Any]


class AnalysisRequestSerializer(serializers.Serializer[Fields]):
    """Each analysis takes only some of the options, and has its own defaults."""

    corpus = serializers.IntegerField()
    analysis = serializers.ChoiceField(list(ANALYSES), default="recognition")
    method = serializers.ChoiceField(list(METHODS), required=False)
    features = serializers.ChoiceField(list(SETS), required=False)
    labels = serializers.ChoiceField(LABELS, required=False)
    study = serializers.IntegerField(required=False)
    group_by = serializers.ChoiceField(GROUPINGS, required=False)
    actions = serializers.ListField(child=serializers.CharField(), required=False)
    action_groups = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()), required=False
    )
    trees = serializers.IntegerField(required=False)
    repeats = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    thesis = serializers.BooleanField(required=False)
    name = serializers.CharField(required=False)

    def validate(self, attrs: Fields) -> Fields:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise ValidationError(f"There is no option '{unknown[0]}'.")
        return attrs


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    analysis = serializers.CharField(source="kind")
    job = ProgressSerializer()
    url = serializers.SerializerMethodField()
    report = serializers.SerializerMethodField()
    summary = serializers.JSONField(source="run.summary", default=None)
    classifier = serializers.IntegerField(source="run.classifier.pk", default=None)

    class Meta:
        model = Analysis
        fields = (
            *("id", "url", "corpus", "analysis", "options", "created_at", "job"),
            *("run", "report", "summary", "classifier"),
        )

    def get_url(self, analysis: Analysis) -> str:
        return public_url(self.context["request"], "api:analysis", analysis.pk)

    def get_report(self, analysis: Analysis) -> str | None:
        """The run's address, which lists the report's files, once the job is done."""
        run = analysis.run_id
        return public_url(self.context["request"], "api:run-detail", run) if run else None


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
        return labelling.objection(classifier)


class LabellingRequestSerializer(serializers.Serializer[Fields]):
    corpus = serializers.IntegerField(required=False)
    files = serializers.ListField(child=serializers.FileField(), required=False)

    def validate(self, attrs: Fields) -> Fields:
        names = [file.name for file in attrs.get("files", ())]
        if bool(names) == ("corpus" in attrs):
            raise ValidationError("Give either a corpus's id, or files.")
        if len(set(names)) < len(names):
            raise ValidationError("Two files have the same name. Send their folders as an archive.")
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
    job = ProgressSerializer()
    url = serializers.SerializerMethodField()
    made_up = serializers.SerializerMethodField()
    answers = serializers.SerializerMethodField()

    class Meta:
        model = Labelling
        fields = ("id", "url", "classifier", "corpus", "job", "made_up", "answers", "failed")

    def get_url(self, done: Labelling) -> str:
        return public_url(self.context["request"], "api:labelling", done.pk)

    def get_made_up(self, done: Labelling) -> str:
        return made_up_notice(done.synthetic, done.classifier.simulated)

    @extend_schema_field(AnswerSerializer(many=True, allow_null=True))
    def get_answers(self, done: Labelling) -> Any:
        return done.answers


class Visible(GenericAPIView[Any]):
    """Narrows `queryset` to the labs in which the token's user experiments."""

    def get_queryset(self) -> Any:
        rows = super().get_queryset()
        return rows.filter(pk__in=visible(rows.model, user_of(self.request)))


class OfAnalyses(Visible):
    queryset = Analysis.objects.select_related("job", "run__classifier").defer("run__report")
    serializer_class = AnalysisSerializer


class Analyses(OfAnalyses, ListAPIView[Analysis]):
    """Classifier analyses, newest first."""

    @extend_schema(request=AnalysisRequestSerializer, responses={202: AnalysisSerializer})
    def post(self, request: Request) -> Response:
        """Start one. Ask its `url` until `job.state` is done, failed or cancelled."""
        asked = AnalysisRequestSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        given = dict(asked.validated_data)
        corpus, kind = found(request, Corpus, given.pop("corpus")), given.pop("analysis")
        return Response(self.get_serializer(analysing.start(corpus, kind, **given)).data, 202)


class OneAnalysis(OfAnalyses, RetrieveAPIView[Analysis]):
    """An analysis's progress and, at the end, its headline figures."""


class OfClassifiers(Visible):
    queryset = Classifier.objects.select_related("run").defer("run__report")
    serializer_class = ClassifierSerializer


class Classifiers(OfClassifiers, ListAPIView[Classifier]):
    """Saved models, newest first. The analysis `model` makes one."""


class OneClassifier(OfClassifiers, RetrieveAPIView[Classifier]):
    """A saved model."""


class NewLabelling(OfClassifiers):
    @extend_schema(request=LabellingRequestSerializer, responses={202: LabellingSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Label a corpus's clips, or motion files sent as a form. Ask `url` for the answers."""
        classifier, asked = self.get_object(), LabellingRequestSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        user, batch, given = user_of(request), uuid.uuid4(), asked.validated_data
        for file in given.get("files", ()):
            uploads.receive(user, batch, file.name, file, file.size)
        folder = uploads.folder_of(user, batch)
        source = found(request, Corpus, given["corpus"]) if "corpus" in given else folder
        started = labelling.start(classifier, source)
        return Response(LabellingSerializer(started, context={"request": request}).data, 202)


class OneLabelling(Visible, RetrieveAPIView[Labelling]):
    """A model's answers, with calibrated probabilities. They are null until the job is done."""

    queryset = Labelling.objects.all()
    serializer_class = LabellingSerializer


urls = [
    path("analyses/", Analyses.as_view(), name="analyses"),
    path("analyses/<int:pk>/", OneAnalysis.as_view(), name="analysis"),
    path("classifiers/", Classifiers.as_view(), name="classifiers"),
    path("classifiers/<int:pk>/", OneClassifier.as_view(), name="classifier"),
    path("classifiers/<int:pk>/labellings/", NewLabelling.as_view(), name="new-labelling"),
    path("labellings/<int:pk>/", OneLabelling.as_view(), name="labelling"),
]
