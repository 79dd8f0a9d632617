"""Publishing a release, after trying its rule and reviewing its free text."""

from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.models import Release
from analysis.releases import texts
from analysis.releases.publishing import next_settings, preview, publish, publish_again
from analysis.releases.settings import Settings
from frontend.api.fields import Fields, Given, Shown
from frontend.api.jobs import ProgressSerializer
from frontend.api.resources import Resource, route
from labs.models import Job
from studies.models import Study

MOST_KEYS = 10_000  # in one request
_SIMULATED = "Of simulated raters, not people."


class Publication(Settings):
    """Whatever is left out stays as in the last version, except `doi` and `before_deadline`."""

    simulated: bool = Field(default=False, description=_SIMULATED)


class RatersSerializer(Given):
    simulated = serializers.BooleanField(default=False, help_text=_SIMULATED)


class RuleSerializer(RatersSerializer):
    min_ratings = serializers.IntegerField(required=False, help_text="As in publishing.")
    min_agreement = serializers.FloatField(required=False, help_text="As in publishing.")


class KeptSerializer(Shown):
    name = serializers.CharField()
    clips = serializers.IntegerField()
    validated = serializers.IntegerField()


class ReleasePreviewSerializer(Shown):
    rule = serializers.CharField()
    clips = serializers.IntegerField()
    validated = serializers.IntegerField()
    emotions = KeptSerializer(many=True)
    actors = KeptSerializer(many=True)
    left_out = serializers.IntegerField(help_text="Rated clips that their actors' consent bars.")
    open_until = serializers.DateField(allow_null=True, help_text="While raters can withdraw.")


class FreeTextSerializer(Shown):
    key = serializers.CharField()
    column = serializers.CharField()
    text = serializers.CharField()
    times = serializers.IntegerField()
    approved = serializers.BooleanField()


class FreeTextsSerializer(Shown):
    texts = FreeTextSerializer(many=True)


def _keys() -> serializers.ListField:
    key = serializers.CharField(max_length=64)
    return serializers.ListField(child=key, default=list, max_length=MOST_KEYS)


class ReviewSerializer(RatersSerializer):
    approve = _keys()
    withhold = _keys()


def _started(request: Request, job: Job) -> Response:
    return Response(ProgressSerializer(job, context={"request": request}).data, 202)


class Publishing(Resource):
    model = Study

    def _asked(self, form: type[Given]) -> Fields:
        asked = form(data=self.request.query_params.dict())
        asked.is_valid(raise_exception=True)
        return dict(asked.validated_data)

    @extend_schema(request=Publication, responses={202: ProgressSerializer})
    def publish(self, request: Request, pk: int) -> Response:
        """Publish the study's next version. It is in `releases/?study=ID` once the job is done."""
        study = self.get_object()
        asked = Publication.load(next_settings(study).dump() | dict(request.data)).dump()
        return _started(request, publish(study, asked.pop("simulated"), Settings.load(asked)))

    @extend_schema(parameters=[RuleSerializer], responses=ReleasePreviewSerializer)
    def preview(self, request: Request, pk: int) -> Response:
        """What a validation rule would keep. Without one, the last version's is tried."""
        study, rule = self.get_object(), self._asked(RuleSerializer)
        kept = preview(study, rule.pop("simulated"), next_settings(study).changed(**rule))
        return Response(ReleasePreviewSerializer(kept).data)

    @extend_schema(parameters=[RatersSerializer], responses=FreeTextsSerializer)
    def free_texts(self, request: Request, pk: int) -> Response:
        """Raters' distinct free texts, the commonest first. A release holds only approved ones."""
        given = texts.free_texts(self.get_object(), **self._asked(RatersSerializer))
        return Response(FreeTextsSerializer({"texts": given}).data)

    @extend_schema(request=ReviewSerializer, responses={204: None})
    def review(self, request: Request, pk: int) -> Response:
        """Approve or withhold free texts, by their keys. The others stay as they are."""
        study, given = self.get_object(), self.given(ReviewSerializer)
        approve, withhold = set(given["approve"]), set(given["withhold"])
        known = {each.key for each in texts.free_texts(study, given["simulated"])}
        if wrong := (approve | withhold) - known:
            raise ValidationError(f"No free text has the key {min(wrong)}.")
        texts.review(study, given["simulated"], approve | withhold, approve - withhold)
        return Response(status=204)


class PublishingAgain(Resource):
    model = Release

    @extend_schema(request=None, responses={202: ProgressSerializer})
    def publish(self, request: Request, pk: int) -> Response:
        """A new version with this one's settings, from today's data and consents."""
        return _started(request, publish_again(self.get_object()))


_RULE: dict[str, Any] = {"parameters": tuple(RuleSerializer().fields)}
_RATERS: dict[str, Any] = {"parameters": tuple(RatersSerializer().fields)}
_STUDY = "studies/<int:pk>/releases/"

urls = [
    route(_STUDY, Publishing, "study-publish", post="publish"),
    route(f"{_STUDY}preview/", Publishing, "release-preview", _RULE, get="preview"),
    route(f"{_STUDY}texts/", Publishing, "free-texts", _RATERS, get="free_texts"),
    route(f"{_STUDY}texts/review/", Publishing, "review-free-texts", post="review"),
    route("releases/<int:pk>/publish-again/", PublishingAgain, "release-again", post="publish"),
]
