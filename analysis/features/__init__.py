"""Movement features."""
