"""Releases: frozen, validated datasets."""
