"""A launched study: places, sessions, quality, payment and what the monitor shows."""
