"""Deleting a study or a corpus, confirmed by its name."""

from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import deleting
from corpus.models import Corpus
from frontend.api.fields import Given, Shown, texts
from frontend.api.jobs import JobSerializer, started
from frontend.api.resources import Resource, route
from frontend.lookup import user_of
from studies.models import Study


class LossesSerializer(Shown):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="What would go.")
    unpaid = serializers.IntegerField(help_text="People who are due pay, and in no payout file.")
    releases = serializers.PrimaryKeyRelatedField(  # type: ignore[var-annotated]
        many=True, read_only=True, pk_field=serializers.IntegerField()
    )
    obstacles = texts(help_text="Why it cannot be deleted now.")


class DeletionSerializer(Given):
    name = serializers.CharField(max_length=200, help_text="Its name or title, exactly.")
    with_releases = serializers.BooleanField(default=False, help_text="Its releases go too.")


class StudyDeletion(Resource):
    model: ClassVar[Any] = Study

    @extend_schema(responses=LossesSerializer)
    def losses(self, request: Request, pk: int) -> Response:
        """What would go with it. Nothing is changed."""
        return Response(LossesSerializer(deleting.losses(self.get_object(), user_of(request))).data)

    @extend_schema(request=DeletionSerializer, responses={202: JobSerializer, 204: None})
    def confirm(self, request: Request, pk: int) -> Response:
        """Delete it for good, with everything that rests on it. A large one takes a job."""
        job = deleting.delete(self.get_object(), user_of(request), **self.given(DeletionSerializer))
        return started(request, job) if job else Response(status=204)


class CorpusDeletion(StudyDeletion):
    model = Corpus


urls = [
    route("studies/<int:pk>/delete/", StudyDeletion, "delete-study", get="losses", post="confirm"),
    route(
        "corpora/<int:pk>/delete/", CorpusDeletion, "delete-corpus", get="losses", post="confirm"
    ),
]
