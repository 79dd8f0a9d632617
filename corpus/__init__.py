"""Actors, labels, recordings and their segments."""
