"""A short way through for the requests that a participant makes for every trial."""

from collections.abc import Callable

from django.db import Error, connections
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.urls import get_resolver

from frontend.middleware import unavailable
from labs.errors import InputError

Handler = Callable[[HttpRequest], HttpResponseBase]


def skip_ahead(get_response: Handler) -> Handler:
    """They carry no cookie, form or page, so the middleware below has nothing to do for them."""
    resolver = get_resolver("frontend.runner.urls")

    def handle(request: HttpRequest) -> HttpResponseBase:
        address = request.path_info
        if not (address.startswith("/p/") and "/trials/" in address):
            return get_response(request)
        # The runner repeats a request that fails, so a broken connection need not be looked for.
        connections["default"].health_check_done = True
        try:
            match = request.resolver_match = resolver.resolve(address)
            response: HttpResponseBase = match.func(request, **match.kwargs)
        except Http404:
            return JsonResponse({"error": "There is no such trial."}, status=404)
        except InputError as error:
            return JsonResponse({"error": str(error)}, status=400)
        except (OSError, Error) as fault:
            if refusal := unavailable(request, fault, as_json=True):
                return refusal
            raise
        return response

    return handle
