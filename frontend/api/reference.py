"""The schema, and the page that shows it."""

from functools import cache

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer


@cache
def _described() -> bytes:
    """It takes a second, and anyone may ask."""
    whole = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(whole, renderer_context={}))


@login_not_required
@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_described(), "application/json")


@login_not_required
@csrf_exempt
@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # the icons in Swagger UI's stylesheet
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


urls = [
    path("schema/", schema, name="schema"),
    path("docs/", docs, name="docs"),
]
