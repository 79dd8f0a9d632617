"""Joint centres from skin markers."""
