"""Filters that never ignore what they are given.

A list names its own in `filterset_fields`, or in a `filterset_class` that extends `Filters`. Any
other query parameters that it reads go in `parameters`.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

import django_filters
from django import forms
from django.db import models
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from drf_spectacular.utils import extend_schema_field
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request

from frontend.api.authentication import sees_names

MAX_ID = 2**63 - 1
MAX_TEXT = 200


@extend_schema_field({"type": "integer", "minimum": 0, "maximum": MAX_ID})
class Number(django_filters.Filter):  # type: ignore[misc]
    """An id or a count. An id is not looked up, which would tell whether another lab has it."""

    field_class = forms.IntegerField

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, min_value=0, max_value=MAX_ID, **options)


@extend_schema_field({"type": "string", "minLength": 1, "maxLength": MAX_TEXT})
class Text(django_filters.CharFilter):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, max_length=MAX_TEXT, **options)


class Word(Text):
    """A label, which is stored in lower case."""

    def filter(self, rows: Any, value: str) -> Any:
        return super().filter(rows, value.lower())


class Naming(Text):
    """Whoever may not see a name may not search for it."""

    def filter(self, rows: Any, value: str) -> Any:
        if value and not sees_names(self.parent.request):
            raise PermissionDenied("This filter takes a token with the scope 'write'.", "scope")
        return super().filter(rows, value)


class _Truth(forms.Field):
    def to_python(self, value: Any) -> bool | None:
        known = {"": None, "true": True, "1": True, "false": False, "0": False}
        if (word := (value or "").strip().lower()) not in known:
            raise forms.ValidationError("Give true or false.")
        return known[word]


@extend_schema_field({"type": "boolean"})
class Flag(django_filters.Filter):  # type: ignore[misc]
    field_class = _Truth


class Holds(Flag):
    """Whether a condition holds."""

    def __init__(self, condition: models.Q, **options: Any) -> None:
        super().__init__(**options)
        self.condition = condition

    def filter(self, rows: Any, value: bool | None) -> Any:
        return rows if value is None else rows.filter(self.condition if value else ~self.condition)


class _Moment(forms.DateTimeField):
    input_formats = ()  # ISO 8601 alone, since 03/04/2027 is ambiguous

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        try:
            return moment and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError("That time is out of range.") from None


@extend_schema_field({"type": "string", "format": "date-time"})
class Time(django_filters.Filter):  # type: ignore[misc]
    field_class = _Moment


class Filters(FilterSet):  # type: ignore[misc]
    FILTER_DEFAULTS = {
        kind: {"filter_class": made}
        for made, kinds in (
            (Number, (models.ForeignKey, models.OneToOneField, models.IntegerField)),
            (Text, (models.CharField, models.TextField)),
            (Flag, (models.BooleanField,)),
            (Time, (models.DateTimeField,)),
        )
        for kind in kinds
    }


class Filtering(DjangoFilterBackend):  # type: ignore[misc]
    filterset_base = Filters


def refuse_unknown(request: Request, known: Collection[str]) -> None:
    for name, values in request.query_params.lists():
        if name not in known:
            offered = ", ".join(sorted(known)) or "none"
            raise ValidationError({name: f"There is no such parameter. There are: {offered}."})
        if len(values) > 1 or not values[0].strip():
            raise ValidationError({name: "Give it one value."})


def check_parameters(request: Request, view: Any, rows: Any, also: Iterable[str] = ()) -> None:
    filters = Filtering().get_filterset_class(view, rows)
    named = filters.base_filters if filters else ()
    refuse_unknown(request, {*named, *getattr(view, "parameters", ()), *also})
