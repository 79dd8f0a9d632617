"""Classifiers and their analyses."""

from django.urls import URLPattern

urls: list[URLPattern] = []
