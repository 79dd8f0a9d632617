"""Continuous recordings: action models, level building, primitives and alignment."""
