"""What every request passes through."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from labs.errors import InputError

MAX_BODY = 60 * 2**20

Handler = Callable[[HttpRequest], HttpResponse]


def limit_body(get_response: Handler) -> Handler:
    """Django spools a form's files to disk before it knows who sent them. Uploads use PUT."""

    def handle(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if request.method == "POST" and length.isdigit() and int(length) > MAX_BODY:
            text = f"A form may hold {MAX_BODY >> 20} MB at most."
            return HttpResponse(text, "text/plain", status=413)
        return get_response(request)

    return handle


class ExplainInputErrors(MiddlewareMixin):
    """Show a user's mistake where they made it, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, InputError):
            return None
        if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
            return JsonResponse({"error": str(error)}, status=400)
        origin = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host()):
            messages.error(request, str(error))
            return redirect(origin)
        return render(request, "notice.html", {"text": str(error)}, status=400)
