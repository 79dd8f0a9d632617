"""A list as one CSV or Parquet file, with the same filters."""

from collections.abc import Callable
from typing import Any, cast

from django.http import HttpResponseBase
from django.urls import URLPattern
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from frontend.api.fields import Address, PrivateText, Shown
from frontend.api.filtering import check_parameters
from frontend.api.resources import Resource, View, route
from frontend.downloads import TABLES, table_file
from labs.tables import Table, table_of

_ABOUT = {
    "csv": "Text that a spreadsheet would run as a formula gets an apostrophe.",
    "parquet": "Its columns have types, and its text is exactly as stored.",
}
_KINDS: dict[Any, str] = {
    serializers.BooleanField: "boolean",
    serializers.IntegerField: "integer",
    serializers.PrimaryKeyRelatedField: "integer",
    serializers.FloatField: "number",
    serializers.DateTimeField: "time",
    serializers.DateField: "date",
    serializers.JSONField: "json",
    serializers.ListField: "json",
    serializers.DictField: "json",
}


def _kind(field: object) -> str:
    return next((kind for known, kind in _KINDS.items() if isinstance(field, known)), "string")


def described(kind: str, *parameters: OpenApiParameter) -> Callable[[View], View]:
    responses = {(200, TABLES[kind]): OpenApiTypes.BINARY}
    about = f"The whole table, streamed. {_ABOUT[kind]}"
    return extend_schema(
        filters=True, parameters=[*parameters], responses=responses, description=about
    )


class Tabled(Resource):
    def table(self, rows: Any) -> Table:
        """The serializer's fields, but for addresses and for what the caller may not see."""
        columns = {
            name: (str(field.source).replace(".", "__"), _kind(field))
            for name, field in cast(Shown, self.get_serializer()).fields.items()
            if not isinstance(field, Address)
            and not (isinstance(field, PrivateText) and field.hidden)
        }
        return table_of(rows, columns)

    def _download(self, request: Request) -> HttpResponseBase:
        rows = self.get_queryset()
        check_parameters(request, self, rows)
        table = self.table(self.filter_queryset(rows))
        return table_file(request, request.path.rpartition("/")[2], table)

    @described("csv")
    def csv(self, request: Request, pk: int = 0) -> HttpResponseBase:
        return self._download(request)

    @described("parquet")
    def parquet(self, request: Request, pk: int = 0) -> HttpResponseBase:
        return self._download(request)


def table_routes(stem: str, view: type[Tabled], name: str) -> list[URLPattern]:
    return [route(f"{stem}.{kind}", view, f"{name}-{kind}", get=kind) for kind in TABLES]
