"""Styles, rendering and uploaded videos."""

from django.urls import URLPattern

urls: list[URLPattern] = []
