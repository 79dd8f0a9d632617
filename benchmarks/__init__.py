"""Comparisons with peers, each measured in one run."""
