"""Files of any size, sent one by one into a folder that an import or an analysis then takes."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException, PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from frontend.api.fields import Fields, Given
from frontend.api.filtering import refuse_unknown
from frontend.lookup import user_of
from labs import files, uploads
from labs.access import labs_of

MAX_FILES = 100  # in one form, which is Django's limit
NAME = OpenApiParameter(
    "name",
    {"type": "string", "minLength": 1, "maxLength": 500},
    required=True,
    description="The file's path inside the upload, such as `walk/anger/take1.bvh`.",
)


class LengthRequired(APIException):
    status_code = 411
    default_code = "length_required"
    default_detail = "An upload needs a Content-Length."


class Upload(APIView):
    @extend_schema(
        parameters=[NAME],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={204: None},
    )
    def put(self, request: Request, batch: uuid.UUID) -> Response:
        """Add a file or archive of up to 50 GB to the upload `batch`, a UUID that you make up.

        The body is the file itself, with a Content-Length. Sending a name again replaces its file.
        """
        if not labs_of(user_of(request)).exists():
            raise PermissionDenied
        refuse_unknown(request, ["name"])
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal():
            raise LengthRequired
        if request.content_type.startswith("multipart/"):
            raise ValidationError("Send the file itself as the body, not a form.")
        name, body = request.query_params.get("name", ""), cast(IO[bytes], request._request)
        uploads.receive(user_of(request), batch, name, body, int(length))
        return Response(status=204)


class Uploading(Given):
    upload = serializers.UUIDField(required=False, help_text="The batch that was sent to uploads/.")
    files = serializers.ListField(
        child=serializers.FileField(max_length=255, allow_empty_file=True),
        required=False,
        max_length=MAX_FILES,
        help_text="In place of `upload`, in a multipart form of up to 60 MB.",
    )

    def validate(self, attrs: Fields) -> Fields:
        if bool(attrs.get("files")) == ("upload" in attrs):
            raise ValidationError("Give either an upload, or files.")
        return attrs


@contextmanager
def arrived(request: Request, given: Fields) -> Iterator[str]:
    """Yield the stored name of the folder that holds the request's `upload` or its `files`."""
    sent: list[Any] = given.get("files", [])
    if len({file.name for file in sent}) < len(sent):
        raise ValidationError("Two files have the same name. Send their folders as an archive.")
    user, batch = user_of(request), given.get("upload") or uuid.uuid4()
    folder = uploads.folder_of(user, batch)
    try:
        for file in sent:
            uploads.receive(user, batch, file.name, file, file.size)
        if not files.listed(folder):
            raise ValidationError({"upload": "No files have arrived under it, or they were used."})
        yield folder
    except Exception:
        if sent:  # nobody knows its name, so nobody could use it again
            files.remove(folder)
        raise


urls = [path("uploads/<uuid:batch>", Upload.as_view(), name="upload")]
