"""Classifier analyses of a corpus as jobs, and saved models at work."""
