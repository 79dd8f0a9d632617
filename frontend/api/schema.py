"""What the OpenAPI schema says of every endpoint."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from frontend.api.authentication import scope_needed
from frontend.api.fields import Given

ERRORS = {
    "400": "The request cannot be used. `detail` says why.",
    "401": "The token is missing, wrong, revoked or expired.",
    "403": "The token's scope, or your access, does not reach this.",
    "404": "There is no such thing, or it is not yours to see.",
    "429": "Too many requests. Wait for `Retry-After` seconds.",
    "default": "Any other error.",
}


class ErrorSerializer(serializers.Serializer[dict[str, Any]]):
    detail = serializers.CharField(help_text="One line for people.")
    code = serializers.CharField(help_text="One word for programs.")
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), help_text="By field or filter."
    )


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> Any:
        operation = super().get_operation(*arguments, **options)
        if operation:
            error = self.resolve_serializer(ErrorSerializer(), "response").ref
            for status, meaning in ERRORS.items():
                described = {"content": {"application/json": {"schema": error}}}
                operation["responses"].setdefault(status, {"description": meaning, **described})
            scope = scope_needed(self.view, self.method, self.path)
            text = f"{operation.get('description', '')}\n\nScope: `{scope}`."
            operation |= {"description": text.strip(), "x-scope": scope}
        return operation

    def get_summary(self) -> str | None:
        return self.get_description().partition("\n")[0].partition(". ")[0].rstrip(".") or None

    def get_tags(self) -> list[str]:
        return [tag.partition(".")[0] for tag in super().get_tags()]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if isinstance(serializer, Given) else schema
