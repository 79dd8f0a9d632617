"""Classifiers and their evaluation."""
