"""The front page and the health check."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path

from frontend.lookup import user_of
from labs.access import labs_of, visible
from labs.models import Lab
from studies.models import Study


def home(request: HttpRequest) -> HttpResponse:
    """Wherever the user's work is furthest on."""
    user = user_of(request)
    if not labs_of(user).exists():
        return redirect("releases")
    return redirect("studies" if visible(Study, user).exists() else "corpora")


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        Lab.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


urls = [path("", home, name="home"), path("healthz", health)]
