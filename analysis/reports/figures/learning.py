"""Figures of the classifier analyses."""

from collections.abc import Callable

from matplotlib.figure import Figure as Canvas

KINDS: dict[str, Callable[..., Canvas]] = {}
