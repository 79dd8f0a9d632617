"""Classifiers and their analyses."""

from frontend.console.learning import analyses, classifiers

urls = [*analyses.urls, *classifiers.urls]
