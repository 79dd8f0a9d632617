"""Large uploads. A form with `parts/upload.html` sends its files first, then the batch's id."""

import uuid
from functools import cached_property
from typing import IO, cast

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_http_methods

from frontend.lookup import user_of
from labs import files, uploads
from labs.access import labs_of
from labs.errors import InputError


class UploadForm(forms.Form):
    batch = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    @cached_property
    def upload_batch(self) -> uuid.UUID:
        """The batch that the page sends its files to. One that was tampered with is replaced."""
        try:
            return uuid.UUID(str(self["batch"].value()))
        except ValueError:
            return uuid.uuid4()

    def folder(self, request: HttpRequest) -> str:
        """The stored name of the folder that the files have arrived in."""
        name = uploads.folder_of(user_of(request), self.cleaned_data["batch"])
        if not files.exists(name):
            raise InputError("No files arrived. Choose some, and try again.")
        return name


@require_http_methods(["PUT"])
def receive(request: HttpRequest, batch: uuid.UUID) -> HttpResponse:
    if not labs_of(user_of(request)).exists():
        raise PermissionDenied
    length = request.headers.get("Content-Length", "")
    if not length.isdigit():
        raise InputError("An upload needs a Content-Length.")
    name = request.GET.get("name", "")
    uploads.receive(user_of(request), batch, name, cast(IO[bytes], request), int(length))
    return HttpResponse(status=204)


urls = [path("uploads/<uuid:batch>", receive, name="upload")]
