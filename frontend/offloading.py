"""Leaving a stored file for the proxy to send, so that a slow download holds no thread of ours."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import http_date


def left_to_proxy(
    request: HttpRequest, path: Path, headers: Iterable[tuple[str, str]]
) -> HttpResponse | None:
    """None unless our proxy has sent the request. Delete Last-Modified to hide the file's time."""
    if not (settings.PROXY_SENDS_FILES and "HTTP_X_SENDS_FILES" in request.META):
        return None
    if not path.is_file():
        raise Http404
    response = HttpResponse(headers=dict(headers))
    response["X-Accel-Redirect"] = quote(f"/{path.relative_to(settings.MEDIA_ROOT)}")
    response["Last-Modified"] = http_date(path.stat().st_mtime)
    return response
