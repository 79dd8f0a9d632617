"""One's own tokens for the REST API."""

from django.urls import URLPattern

urls: list[URLPattern] = []
