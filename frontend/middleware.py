"""What every request passes through."""

import logging
import sys
from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import defaults

from frontend.api.errors import ROOT
from frontend.audit import trail
from labs import outages
from labs.errors import InputError

MAX_BODY = 60 * 2**20
MAX_VALUE = 100_000  # characters, in a field that states no lower limit
MAX_ID = 2**63 - 1
RETRY_SECONDS = 10
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
}

Handler = Callable[[HttpRequest], HttpResponse]

log = logging.getLogger(__name__)


def protect(get_response: Handler) -> Handler:
    """Nothing is cached or framed, and no device is used, unless a view says otherwise."""

    def handle(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT and request.META.get("HTTP_X_FORWARDED_PROTO") == "http":
            address = f"https://{settings.SECURE_SSL_HOST}{request.get_full_path()}"
            return redirect(address, permanent=True)
        response = get_response(request)
        for name, value in _HEADERS.items():
            response.setdefault(name, value)
        return response

    return handle


def limit_body(get_response: Handler) -> Handler:
    """Django spools a form's files to disk before it knows who sent them. Uploads use PUT."""

    def handle(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if request.method == "POST" and length.isdigit() and int(length) > MAX_BODY:
            text = f"A form may hold {MAX_BODY >> 20} MB at most."
            return HttpResponse(text, "text/plain", status=413)
        return get_response(request)

    return handle


class RefuseUnstorable(MiddlewareMixin):
    """No database holds a NUL or a number beyond 64 bits, so no view need expect one."""

    def process_view(
        self, request: HttpRequest, view: object, _: object, arguments: dict[str, object]
    ) -> HttpResponse | None:
        if hasattr(view, "cls"):  # the API answers in a form of its own
            return None
        for value in arguments.values():
            if value > MAX_ID if isinstance(value, int) else "\0" in str(value):
                raise Http404
        for _, values in (*request.GET.lists(), *request.POST.lists()):
            if any("\0" in value or len(value) > MAX_VALUE for value in values):
                text = f"A field holds {MAX_VALUE:,} characters at most, and no NUL character."
                return render(request, "notice.html", {"text": text}, status=400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Django passes the ids of a multiple choice on unchecked, which only SQLite minds."""
        if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):
            return render(request, "notice.html", {"text": "A number is too large."}, status=400)
        return None


def _wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def unavailable(
    request: HttpRequest, fault: BaseException | None, as_json: bool
) -> HttpResponse | None:
    """The answer to a full disk, or to a bucket or database that fails. None for other faults."""
    if (cause := outages.named_by(fault)) is None:
        return None
    log.error("a request was turned away, since %s", cause, exc_info=fault)
    text = f"The server cannot do this now: {cause}. Try again in a moment."
    response: HttpResponse
    if request.path_info.startswith(ROOT):  # which gives it the API's form
        response = HttpResponse(text, "text/plain", status=503)
    elif as_json:
        response = JsonResponse({"error": text}, status=503)
    else:
        response = render(None, "503.html", {"text": text}, status=503)
    response["Retry-After"] = RETRY_SECONDS
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's last resort. An outage may also strike before the view, as its session is read."""
    refusal = unavailable(request, sys.exception(), _wants_json(request))
    return refusal or defaults.server_error(request)


class ExplainErrors(MiddlewareMixin):
    """Show a user's mistake where they made it, or an outage, so that views need not catch them."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, InputError):
            return unavailable(request, error, _wants_json(request))
        trail.refused()
        if _wants_json(request):
            return JsonResponse({"error": str(error)}, status=400)
        origin = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host()):
            messages.error(request, str(error))
            return redirect(origin)
        return render(request, "notice.html", {"text": str(error)}, status=400)
