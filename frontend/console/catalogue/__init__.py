"""The catalogue of features."""

from frontend.console.catalogue.page import urls

__all__ = ["urls"]
