"""Small files that are made when they are asked for."""

from mimetypes import guess_type

from django.http import HttpResponse


def attachment(name: str, text: str = "") -> HttpResponse:
    """It can be written to. `name` is ours, never a user's."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return HttpResponse(text, f"{guess_type(name)[0]}; charset=utf-8", headers=headers)
