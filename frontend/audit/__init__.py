"""The audit log, written by one middleware for every route."""
