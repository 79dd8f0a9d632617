"""Reports, and the perception analyses behind them."""

from django.urls import URLPattern

urls: list[URLPattern] = []
