"""The schema, and the page that shows it."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularJSONAPIView


@login_not_required
@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # the icons in Swagger UI's stylesheet
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


urls = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", docs, name="docs"),
]
