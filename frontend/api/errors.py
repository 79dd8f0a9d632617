"""One form for every error: `detail`, one line; `code`, a word; `errors`, messages by field."""

import json
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.exceptions import APIException, NotFound, Throttled, ValidationError
from rest_framework.response import Response

from frontend.downloads import Busy
from labs.errors import InputError

ROOT = "/api/v1/"
MAX_JSON = 2 * 2**20  # bytes
_CODES = {400: "invalid", 404: "not_found", 411: "length_required", 413: "too_large"}
_DETAILS = {
    404: f"There is nothing at this address. {ROOT}docs/ lists them all.",
    416: "That range lies outside the file.",
    500: "Something went wrong on the server, and has been logged.",
}

Handler = Callable[[HttpRequest], HttpResponseBase]


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = f"A body may hold {MAX_JSON >> 20} MB at most, apart from its files."


def _messages(detail: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            general = key in ("non_field_errors", "__all__", "detail")
            yield from _messages(inner, place if general else (*place, str(key)))
    elif isinstance(detail, list):
        for at, inner in enumerate(detail):
            yield from _messages(inner, place if isinstance(inner, str) else (*place, str(at)))
    else:
        yield ".".join(place), str(detail)


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    # Importing DRF's views loads the classes that the settings name, which import this module.
    from rest_framework.views import exception_handler

    if isinstance(error, Busy):
        error = Throttled(5, str(error))
    elif isinstance(error, InputError):
        error = ValidationError(str(error))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    elif isinstance(error, Http404):
        error = NotFound("There is no such thing, or it is not yours to see.")
    response = exception_handler(error, context)
    if response is not None:
        found, fields = list(_messages(response.data)), dict[str, list[str]]()
        for place, message in found:
            if place:
                fields.setdefault(place, []).append(message)
        code = getattr(getattr(error, "detail", None), "code", None)
        response.data = {
            "detail": " ".join(f"{place}: {text}" if place else text for place, text in found[:5]),
            "code": code or _code(response.status_code),
            "errors": fields,
        }
    return response


def _code(status: int) -> str:
    return _CODES.get(status) or HTTPStatus(status).name.lower()


def _worded(response: HttpResponse, detail: str) -> HttpResponse:
    body = {"detail": detail, "code": _code(response.status_code), "errors": {}}
    response.content = json.dumps(body)
    response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
    return response


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if "Transfer-Encoding" in request.headers:
        # The web server would hand it on as an empty body.
        detail = "A chunked body cannot be read. Send it with a Content-Length."
        return _worded(HttpResponse(status=411), detail)
    if "\0" in request.path + unquote(request.META.get("QUERY_STRING", "")):
        return _worded(HttpResponse(status=400), "The address holds a NUL character.")
    return None


def _reworded(response: HttpResponseBase) -> HttpResponse:
    status, plain = response.status_code, response.get("Content-Type", "").startswith("text/plain")
    if not isinstance(response, HttpResponse):  # a file's, which has no body
        response, plain = HttpResponse(status=status, headers=response.headers), False
        del response["Content-Disposition"]
    usual = _DETAILS.get(status) or f"{HTTPStatus(status).phrase}."
    return _worded(response, response.content.decode() if plain else usual)


def same_errors(get_response: Handler) -> Handler:
    """Middleware for the errors that arise outside DRF's views."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(ROOT):
            return get_response(request)
        response = _refusal(request) or get_response(request)
        if response.status_code == 301:
            response.status_code = 308  # for a missing slash. After a 301, a POST becomes a GET
        ours = response.get("Content-Type") == "application/json" and not response.streaming
        return _reworded(response) if response.status_code >= 400 and not ours else response

    return handle
