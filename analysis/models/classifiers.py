"""Trained classifiers that label new recordings."""
