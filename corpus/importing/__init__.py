"""Bringing files in: gather and store them, preview their labels, then read them in workers."""
