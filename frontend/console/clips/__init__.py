"""Browsing, labelling and cutting a corpus's clips."""

from django.urls import URLPattern

urls: list[URLPattern] = []
