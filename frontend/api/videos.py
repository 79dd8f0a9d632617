"""Finished videos as stimuli."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Corpus
from frontend.api.fields import Address, Shown, texts
from frontend.api.imports import (
    FailureSerializer,
    NewImportSerializer,
    TwinSerializer,
    label_source,
)
from frontend.api.jobs import ProgressSerializer
from frontend.api.recordings import label_field
from frontend.api.resources import NAMING, WITH_FILES, Resource, route
from frontend.api.uploads import arrived
from labs.errors import InputError
from studies.models import VideoUpload
from studies.stimuli import uploading


class VideoUploadSerializer(serializers.ModelSerializer[VideoUpload]):
    url = Address("video-upload")
    job = ProgressSerializer(allow_null=True)

    class Meta:
        model = VideoUpload
        fields = ("id", "url", "corpus", "job", "created_at")


class NewVideosSerializer(NewImportSerializer):
    """`actor`, `emotion` and `action` are for whatever the sheet or pattern leaves open."""

    actor = label_field()
    emotion = label_field()
    action = label_field()


class VideosOutcomeSerializer(Shown):
    counts = serializers.DictField(child=serializers.IntegerField())
    failed = FailureSerializer(many=True)
    identical = TwinSerializer(many=True)
    unlabelled = texts()
    missing = texts(help_text="In the sheet, but not among the files.")


class VideoUploads(Resource):
    model = VideoUpload
    serializer_class = VideoUploadSerializer
    filterset_fields = ("corpus",)

    def refined(self, rows: Any) -> Any:
        return rows.select_related("job").defer("sheet")

    @extend_schema(request=NewVideosSerializer, responses={202: VideoUploadSerializer})
    def create(self, request: Request) -> Response:
        """Add finished videos to a corpus. They are not anonymised."""
        given = self.given(NewVideosSerializer)
        upload = VideoUpload(
            corpus=self.named(Corpus, "corpus", given["corpus"]),
            labels={name: given.get(name, "") for name in ("actor", "emotion", "action")},
            **label_source(given, required=False),
        )
        with arrived(request, given) as upload.folder, transaction.atomic():
            uploading.start(upload)
        return self.shown(upload.pk, 202)

    @extend_schema(responses=VideosOutcomeSerializer)
    def outcome(self, request: Request, pk: int) -> Response:
        """What became of each file."""
        upload = self.get_object()
        if upload.job and upload.job.open:
            raise InputError("The upload's job is still at work. Wait until it has ended.")
        return Response(VideosOutcomeSerializer(uploading.outcome(upload)).data)


_ONE = "video-uploads/<int:pk>/"

urls = [
    route("video-uploads/", VideoUploads, "video-uploads", WITH_FILES, get="list", post="create"),
    route(_ONE, VideoUploads, "video-upload", get="retrieve"),
    route(f"{_ONE}outcome/", VideoUploads, "video-outcome", NAMING, get="outcome"),
]
