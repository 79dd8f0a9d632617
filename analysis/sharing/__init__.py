"""Sharing releases outside the lab: the terms, the rule, grants and the download log."""
