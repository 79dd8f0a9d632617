"""Analysis runs, reports and releases."""
