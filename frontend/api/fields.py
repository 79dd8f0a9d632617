"""The parts that serializers share."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from frontend.api.authentication import sees_names
from frontend.api.filtering import MAX_ID
from frontend.templating import public_url

Fields = dict[str, Any]
Shown = serializers.Serializer[Any]


class Given(serializers.Serializer[Fields]):
    # A request's body. A misspelt field must not pass for an absent one.

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(set(data) - set(self.fields))):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {
                    unknown[0][:100]: [
                        f"There is no option '{unknown[0][:100]}'. There are: {known}."
                    ]
                }
            )
        return super().to_internal_value(data)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class Private(serializers.Field[Any, Any, Any, Any]):
    """It may name a person, or let someone into a study."""

    def __init__(self, **options: Any) -> None:
        about = f"{options.pop('help_text', '')} Null unless the token's scope is `write`."
        super().__init__(read_only=True, allow_null=True, help_text=about.strip(), **options)

    @property
    def hidden(self) -> bool:
        return "request" not in self.context or not sees_names(self.context["request"])

    def to_representation(self, value: Any) -> Any:
        return None if self.hidden else value


@extend_schema_field(str)
class PrivateText(Private):
    pass


@extend_schema_field({"type": "object"})
class PrivateObject(Private):
    pass


@extend_schema_field({"type": "string", "format": "uri-reference"})
class Address(serializers.CharField):
    """That of the view `name`, for the object's id."""

    def __init__(self, name: str, source: str = "pk", **options: Any) -> None:
        super().__init__(read_only=True, source=source, **options)
        self.name = name

    def to_representation(self, value: Any) -> str:
        if "request" not in self.context:
            return reverse(f"api:{self.name}", args=[value])
        return public_url(self.context["request"], f"api:{self.name}", value)


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)
