"""Preparing and running recording sessions."""

from django.urls import URLPattern

urls: list[URLPattern] = []
