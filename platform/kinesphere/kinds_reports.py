HANDLERS = {"imported-ratings": "analysis.imported.report_job"}
FOLLOWERS: dict[str, tuple[str, str]] = {}
