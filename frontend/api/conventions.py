"""How every endpoint reads a body and pages a list. The settings name these."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import NotFound, ParseError, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from frontend.api.errors import MAX_JSON
from frontend.api.filtering import MAX_ID, check_parameters

MAX_DEPTH = 20


def _check_storable(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_storable(inner, depth + 1)
    elif isinstance(value, str):
        value.encode()
        if "\0" in value:
            raise ValueError("it holds a NUL character")
    elif isinstance(value, int | float) and (abs(value) > MAX_ID or math.isnan(value)):
        raise ValueError("a number is out of range")


class StorableJSON(JSONParser):
    """An object, with nothing in it that a database cannot hold."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        body = stream.read(MAX_JSON + 1)
        if len(body) > MAX_JSON:
            raise RequestDataTooBig
        try:
            _check_storable(data := json.loads(body))
        except RecursionError:
            raise ParseError(f"The JSON is nested more than {MAX_DEPTH} deep.") from None
        except UnicodeError:
            raise ParseError("The JSON holds something that is no Unicode character.") from None
        except ValueError as error:
            raise ParseError(f"The JSON cannot be used: {error}.") from None
        if not isinstance(data, dict):
            raise ParseError("The JSON must be an object.")
        return data


class NewestFirst(CursorPagination):
    ordering: str | tuple[str, ...] = "-pk"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        check_parameters(request, view, queryset, ("cursor", "page_size"))
        return super().paginate_queryset(queryset, request, view)

    def get_page_size(self, request: Request) -> int:
        asked = request.query_params.get("page_size", str(self.page_size))
        if not _is_within(asked, 1, self.max_page_size):
            raise ValidationError({"page_size": f"Give a number from 1 to {self.max_page_size}."})
        return int(asked)

    def decode_cursor(self, request: Request) -> Cursor | None:
        wrong = ValidationError({"cursor": "Use the address in `next` or `previous` as it is."})
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise wrong from None
        if cursor and cursor.position is not None and not _is_within(cursor.position, 0, MAX_ID):
            raise wrong
        return cursor

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        cursor, size = super().get_schema_operation_parameters(view)
        size["schema"] |= {"minimum": 1, "maximum": self.max_page_size, "default": self.page_size}
        return [cursor, size]


def _is_within(given: object, least: int, most: int) -> bool:
    text = str(given)
    return text.isdecimal() and len(text) < 20 and least <= int(text) <= most


class OneFormat(DefaultContentNegotiation):
    """Answers are JSON and a file has its own type, whatever the client says that it accepts."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
