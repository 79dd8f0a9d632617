"""What the views of a lab's things have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from frontend.api.authentication import Scope
from frontend.api.conventions import StorableJSON
from frontend.api.fields import Fields, Given
from frontend.api.filtering import refuse_unknown
from frontend.lookup import user_of
from labs.access import labs_of, visible
from labs.errors import InputError
from labs.models import Lab

View = TypeVar("View", bound=Callable[..., Any])

WITH_FILES = {"parser_classes": [StorableJSON, MultiPartParser, FormParser]}
NAMING = {"scope": Scope.WRITE}  # for an address that cannot answer without names
LISTING = ("list", "csv", "parquet")


class Resource(ListModelMixin, RetrieveModelMixin, GenericViewSet[Any]):
    # The rows of `model` in the labs where the caller experiments. No docstring: it would
    # describe every endpoint that has none.

    model: ClassVar[Any]
    parser_classes = [StorableJSON]
    scope = Scope.READ
    parameters: tuple[str, ...] = ()

    def refined(self, rows: Any) -> Any:
        """With all that the serializer reads, so that a list's queries do not grow with it."""
        return rows

    def visible(self) -> QuerySet[Any]:
        return visible(self.model, user_of(self.request))

    def get_queryset(self) -> Any:
        describing = getattr(self, "swagger_fake_view", False)
        return self.refined(self.model.objects.none() if describing else self.visible())

    def initial(self, request: Request, *arguments: Any, **options: Any) -> None:
        super().initial(request, *arguments, **options)
        if self.action not in LISTING:
            refuse_unknown(request, self.parameters)

    def get_object(self) -> Any:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["pk"])

    def given(self, form: type[Given]) -> Fields:
        asked = form(data=self.request.data)
        asked.is_valid(raise_exception=True)
        return dict(asked.validated_data)

    def shown(self, pk: int, status: int = 200) -> Response:
        """The row as it now stands."""
        row = get_object_or_404(self.get_queryset(), pk=pk)
        return Response(self.get_serializer(row).data, status)

    def named(self, model: Any, field: str, pk: int) -> Any:
        """What a field of the body refers to."""
        if row := visible(model, user_of(self.request)).filter(pk=pk).first():
            return row
        raise ValidationError({field: "There is no such thing, or it is not yours to use."})

    def lab(self, pk: int | None) -> Lab:
        labs = labs_of(user_of(self.request))
        chosen = list(labs.filter(pk=pk) if pk else labs[:2])
        if len(chosen) != 1:
            raise ValidationError({"lab": "Give the id of a lab in which you experiment."})
        return chosen[0]


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValidationError({field: str(error)}) from None


def route(
    address: str, view: type[Resource], name: str, options: Fields | None = None, **actions: Any
) -> URLPattern:
    """`actions` names the view's method for each HTTP method."""
    return path(address, view.as_view(actions, **(options or {})), name=name)


def sends(kind: str) -> Callable[[View], View]:
    """Describes a view that answers with a stored file."""
    content: dict[Any, Any] = {(status, kind): OpenApiTypes.BINARY for status in (200, 206)}
    if kind == "*/*":
        content[200, "application/json"] = OpenApiTypes.ANY
    return extend_schema(responses={**content, 304: None})
