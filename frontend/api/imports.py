"""Importing recordings: unpack an upload, check its labels, confirm."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.importing import preview, staging, steps
from corpus.labels.pattern import MAX_LENGTH
from corpus.models import Corpus, Import
from frontend.api.fields import Address, Fields, Given, Id, PrivateText, Shown, texts
from frontend.api.jobs import ProgressSerializer
from frontend.api.resources import NAMING, WITH_FILES, Resource, route
from frontend.api.uploads import Uploading, arrived
from labs.errors import InputError


class LabelSourceSerializer(Given):
    pattern = serializers.CharField(
        required=False, max_length=MAX_LENGTH, help_text="Such as {action}/{emotion}/{actor}/*.bvh"
    )
    sheet = serializers.FileField(
        required=False, max_length=255, help_text="A label sheet, in a multipart form."
    )


def label_source(given: Fields, required: bool = True) -> Fields:
    """As `pattern`, `sheet_name` and `sheet`."""
    count = len(given.keys() & {"pattern", "sheet"})
    if count > 1 or (required and not count):
        raise ValidationError("Give either a pattern, or a sheet.")
    if sheet := given.get("sheet"):
        return {"pattern": "", "sheet_name": sheet.name, "sheet": sheet.read()}
    return {"pattern": given.get("pattern", ""), "sheet_name": "", "sheet": b""}


class NewImportSerializer(Uploading, LabelSourceSerializer):
    """Without a pattern or a sheet, sheets named `labels` among the files give the labels."""

    corpus = Id()


class ImportSerializer(serializers.ModelSerializer[Import]):
    url = Address("import")
    job = ProgressSerializer(allow_null=True, help_text="Unpacking and, once confirmed, reading.")
    pattern = PrivateText()
    sheet_name = PrivateText()

    class Meta:
        model = Import
        fields = ("id", "url", "corpus", "pattern", "sheet_name", "confirmed", "job", "created_at")


class FailureSerializer(Shown):
    file = serializers.CharField()
    reason = serializers.CharField()


class TwinSerializer(Shown):
    file = serializers.CharField()
    same_as = serializers.CharField()


class FindingsSerializer(Shown):
    duplicates = serializers.IntegerField(help_text="Files that the corpus has already.")
    identical = TwinSerializer(many=True)
    failed = FailureSerializer(many=True)
    unlabelled = texts()
    missing = texts(help_text="In the sheet, but not among the files.")
    incomplete = texts(help_text="They lack an actor, emotion or action that others have.")
    other_labels = texts(help_text="In the corpus with other labels, which they keep.")
    changed = texts(help_text="With an earlier recording's name and labels, but other content.")


class LabelledFileSerializer(Shown):
    file = serializers.CharField()
    labels = serializers.DictField(child=serializers.CharField())


class PreviewSerializer(FindingsSerializer):
    new = LabelledFileSerializer(many=True)
    counts = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))


class OutcomeSerializer(FindingsSerializer):
    imported = serializers.IntegerField()
    ignored = serializers.DictField(child=serializers.IntegerField(), help_text="By suffix.")


class Imports(Resource):
    model = Import
    serializer_class = ImportSerializer
    filterset_fields = ("corpus", "confirmed")

    def refined(self, rows: Any) -> Any:
        return rows.select_related("job").defer("sheet", "job__params")

    @extend_schema(request=NewImportSerializer, responses={202: ImportSerializer})
    def create(self, request: Request) -> Response:
        """Unpack files, archives or a folder. Nothing enters the corpus until you confirm."""
        given = self.given(NewImportSerializer)
        corpus = self.named(Corpus, "corpus", given["corpus"])
        batch = Import(corpus=corpus, **label_source(given, required=False))
        with arrived(request, given) as folder:
            staging.start_upload(batch, folder)
        return self.shown(batch.pk, 202)

    @extend_schema(request=LabelSourceSerializer)
    def labels(self, request: Request, pk: int) -> Response:
        """Take the labels from another pattern or sheet."""
        steps.set_labels(self.get_object(), **label_source(self.given(LabelSourceSerializer)))
        return self.shown(pk)

    @extend_schema(responses=PreviewSerializer)
    def preview(self, request: Request, pk: int) -> Response:
        """What confirming would do."""
        steps.check_unpacked(batch := self.get_object())
        found = preview.preview(batch)
        new = [{"file": name, "labels": labels} for name, labels in found.new]
        shown = {**vars(found), "new": new, "unlabelled": found.unlabelled}
        return Response(PreviewSerializer(shown).data)

    @extend_schema(request=None, responses={202: ImportSerializer})
    def confirm(self, request: Request, pk: int) -> Response:
        """Read the files into the corpus."""
        steps.confirm(self.get_object())
        return self.shown(pk, 202)

    @extend_schema(responses=OutcomeSerializer)
    def outcome(self, request: Request, pk: int) -> Response:
        """What became of each file."""
        batch = self.get_object()
        if not batch.confirmed or (batch.job and batch.job.open):
            raise InputError("Confirm the import, and wait until its job has ended.")
        return Response(OutcomeSerializer(preview.outcome(batch)).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Discard one that is not confirmed. A corpus that holds nothing else goes with it."""
        staging.discard(self.get_object())
        return Response(status=204)


urls = [
    route("imports/", Imports, "imports", WITH_FILES, get="list", post="create"),
    route("imports/<int:pk>/", Imports, "import", get="retrieve", delete="destroy"),
    route("imports/<int:pk>/labels/", Imports, "import-labels", WITH_FILES, post="labels"),
    route("imports/<int:pk>/preview/", Imports, "import-preview", NAMING, get="preview"),
    route("imports/<int:pk>/confirm/", Imports, "confirm-import", post="confirm"),
    route("imports/<int:pk>/outcome/", Imports, "import-outcome", NAMING, get="outcome"),
]
