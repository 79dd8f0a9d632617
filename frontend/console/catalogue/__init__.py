"""The catalogue of features."""

from django.urls import URLPattern

urls: list[URLPattern] = []
