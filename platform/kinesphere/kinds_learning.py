HANDLERS = {
    "learning": "analysis.classifying.analysing.analysis_job",
    "labelling": "analysis.classifying.labelling.labelling_job",
}
FOLLOWERS: dict[str, tuple[str, str]] = {}
