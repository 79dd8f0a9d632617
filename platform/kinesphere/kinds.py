"""The kinds of job, and which follows which."""

HANDLERS = {
    "unpack": "corpus.importing.staging.unpack_upload",
    "import": "corpus.importing.reading.import_files",
    "import-part": "corpus.importing.reading.read_files",
    "remap": "corpus.skeletons.remap",
    "cut": "corpus.cutting.cut_recordings",
    "cut-part": "corpus.cutting.cut_part",
    "cut-video": "corpus.studio.videos.cut_video",
    "render": "studies.stimuli.render_stimuli",
    "render-part": "studies.stimuli.render_part",
    "videos": "studies.stimuli.uploading.list_videos",
    "videos-part": "studies.stimuli.uploading.clean_videos",
    "items": "studies.items.prepare_items",
    "render-catch": "studies.items.render_catch_part",
    "features": "analysis.vectors.compute_corpus",
    "features-part": "analysis.vectors.compute_segments",
    "perception": "analysis.runs.perception_job",
    "forest": "analysis.runs.forest_job",
    "imported-ratings": "analysis.imported.report_job",
    "learning": "analysis.classifying.analysing.analysis_job",
    "labelling": "analysis.classifying.labelling.labelling_job",
    "sequences": "analysis.continuous.finding.search_job",
    "align": "analysis.continuous.phases.align_job",
    "release": "analysis.releases.publishing.release_job",
}

# The follower's kind and title. It is given the finished job's `corpus`.
FOLLOWERS = dict.fromkeys(("import", "remap", "cut"), ("features", "Compute movement features"))
