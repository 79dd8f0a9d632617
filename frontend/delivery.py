"""Sending a stored file, once the caller has checked who asks."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.http import content_disposition_header
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import MissingFileError, StaticFile

from labs import files

BLOCK = 2**20
_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".flac": "audio/flac",
    ".jpg": "image/jpeg",
    ".json": "application/json",
    ".m4a": "audio/mp4",
    ".md": "text/markdown; charset=utf-8",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".ogg": "audio/ogg",
    ".pdf": "application/pdf",
    ".svg": "image/svg+xml",
    ".wav": "audio/wav",
}


def send(request: HttpRequest, name: str, save_as: str = "") -> HttpResponseBase:
    """With Range and conditional requests, which Django's own FileResponse ignores."""
    path = files.path(name)
    headers = [
        ("Content-Type", _TYPES.get(path.suffix, "application/octet-stream")),
        ("Cache-Control", "private, no-cache"),
        ("Accept-Ranges", "bytes"),
    ]
    try:
        response: FileResponse = WhiteNoiseMiddleware.serve(StaticFile(str(path), headers), request)
    except MissingFileError:
        raise Http404 from None
    # Each block passes between two threads, and a clip sent as one frees ours at once.
    response.block_size = BLOCK
    if save_as:
        response["Content-Disposition"] = content_disposition_header(True, save_as) or ""
    if path.suffix == ".svg":
        # matplotlib styles its shapes inline. Scripts stay forbidden.
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def send_blind(request: HttpRequest, name: str) -> HttpResponseBase:
    """For raters: a file's time would tell the order of rendering, and with it the labels."""
    for condition in ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_NONE_MATCH"):
        request.META.pop(condition, None)
    response = send(request, name)
    del response["ETag"], response["Last-Modified"]
    return response
