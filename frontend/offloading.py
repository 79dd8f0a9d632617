"""Leaving a stored file for the proxy to send, so that a slow download holds no thread of ours."""

import re
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse

# Caddy's versions differ on how they read any other character in a redirect.
_PLAIN = re.compile(r"[\w./-]+", re.ASCII)


def left_to_proxy(
    request: HttpRequest, path: Path, headers: Iterable[tuple[str, str]]
) -> HttpResponse | None:
    """None if we must send it ourselves.

    The proxy adds no ETag or date of its own, answers no condition, and sends a range only if we
    say 206.
    """
    if not (settings.PROXY_SENDS_FILES and "HTTP_X_SENDS_FILES" in request.META):
        return None
    name = f"/{path.relative_to(settings.MEDIA_ROOT)}"
    if not _PLAIN.fullmatch(name):
        return None
    if not path.is_file():
        raise Http404
    status = 206 if "HTTP_RANGE" in request.META else 200
    response = HttpResponse(status=status, headers=dict(headers))
    response["X-Accel-Redirect"] = name
    return response
