"""What a participant sees while the database is away."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language_from_request

from labs import outages
from studies.languages import LANGUAGES, words

RETRY_SECONDS = 5

log = logging.getLogger(__name__)


def waits_out_outages(page: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that asks for itself again. The study's language is out of reach, as is the study."""

    @wraps(page)
    def view(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            return page(request, **arguments)
        except Error as fault:
            if not (outage := outages.named_by(fault)):
                raise
        log.error("a participant is kept waiting, since %s", outage)
        asked = get_language_from_request(request)[:2]
        language = asked if asked in LANGUAGES else "en"
        context = {"language": language, "words": words(language)}
        response = render(request, "runner/waiting.html", context)
        response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
        response["Refresh"] = response["Retry-After"] = RETRY_SECONDS
        return response

    return view
