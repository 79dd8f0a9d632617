"""Computed features, analysis runs, classifiers and releases."""

from analysis.models import classifiers, sequences, sharing
from analysis.models.releases import Release
from analysis.models.runs import Run
from analysis.models.vectors import FeatureVector

__all__ = ["FeatureVector", "Release", "Run", "classifiers", "sequences", "sharing"]
