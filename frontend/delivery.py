"""Sending a stored file, once the caller has checked who asks."""

from http import HTTPStatus
from pathlib import Path
from typing import IO, Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header, http_date, quote_etag
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import MissingFileError, Response, SlicedFile, StaticFile

from frontend.offloading import left_to_proxy
from labs import files

Headers = list[tuple[str, str]]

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


class _Ranged(StaticFile):  # type: ignore[misc]
    """Django's own FileResponse ignores Range."""

    def is_not_modified(self, request_headers: object) -> bool:
        return False  # `send` has seen to that

    def get_range_response(self, wanted: str, headers: Headers, file: IO[bytes] | None) -> Any:
        """whitenoise refuses a range of one byte, such as the last of a broken download."""
        size = int(dict(headers)["Content-Length"])
        start, end = self.get_byte_range(wanted, size)
        if start != end:
            return super().get_range_response(wanted, headers, file)
        one = {**dict(headers), "Content-Length": "1", "Content-Range": f"bytes {end}-{end}/{size}"}
        return Response(
            HTTPStatus.PARTIAL_CONTENT, one.items(), file and SlicedFile(file, end, end)
        )


def _content(request: HttpRequest, path: Path) -> HttpResponseBase:
    headers = [
        ("Content-Type", _TYPES.get(path.suffix, "application/octet-stream")),
        ("Cache-Control", "private, no-cache"),
        ("Accept-Ranges", "bytes"),
    ]
    if handed_over := left_to_proxy(request, path, headers):
        return handed_over
    try:
        response: FileResponse = WhiteNoiseMiddleware.serve(_Ranged(str(path), headers), request)
    except (MissingFileError, FileNotFoundError):
        raise Http404 from None
    # Each block passes between two threads, and a clip sent as one frees ours at once.
    response.block_size = BLOCK
    return response


def _version(name: str) -> tuple[str, int]:
    if (entry := files.store().entry(name)) is None:
        raise Http404
    return f"{entry.stamp:x}-{entry.size:x}", entry.stamp // 10**9


def send(
    request: HttpRequest, name: str, save_as: str = "", version: tuple[str, int] | None = None
) -> HttpResponseBase:
    """With Range and conditional requests. `version` is an ETag and a time, if not the file's."""
    word, time = version or _version(name)
    tag, date = quote_etag(word), http_date(time)
    response: HttpResponseBase | None = get_conditional_response(request, tag, time)
    if response is None:
        if request.headers.get("If-Range", tag) not in (tag, date):
            request.META.pop("HTTP_RANGE", None)
        response = _content(request, files.path(name))
    response["ETag"], response["Last-Modified"] = tag, date
    response["Cache-Control"] = "private, no-cache"
    if save_as:
        response["Content-Disposition"] = content_disposition_header(True, save_as) or ""
    if name.endswith(".svg"):
        # matplotlib styles its shapes inline. Scripts stay forbidden.
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def send_blind(request: HttpRequest, name: str) -> HttpResponseBase:
    """For raters: a file's time would tell the order of rendering, and with it the labels."""
    response = _content(request, files.path(name))
    del response["ETag"], response["Last-Modified"]
    return response
