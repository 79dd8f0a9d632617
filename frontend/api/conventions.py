"""What every endpoint does alike. The settings name these."""

from collections.abc import Iterable
from typing import Any

from rest_framework import views
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from labs.errors import InputError


class NewestFirst(CursorPagination):
    ordering = "-id"
    page_size = 100


class OneFormat(DefaultContentNegotiation):
    """Answers are JSON and a file has its own type, whatever the client says that it accepts."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    mistake = ValidationError({"detail": str(error)}) if isinstance(error, InputError) else error
    return views.exception_handler(mistake, context)
