"""Which clips a study shows, and to whom."""
