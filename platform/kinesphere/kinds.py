"""The kinds of job, and their queues, and which follows which."""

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
    "pilot": "kinesphere.simulation.job.pilot_job",
    "features": "analysis.vectors.compute_corpus",
    "features-part": "analysis.vectors.compute_segments",
    "perception": "analysis.runs.perception_job",
    "forest": "analysis.runs.forest_job",
    "imported-ratings": "analysis.imported.report_job",
    "learning": "analysis.classifying.analysing.analysis_job",
    "labelling": "analysis.classifying.labelling.labelling_job",
    "sequences": "analysis.continuous.finding.search_job",
    "align": "analysis.continuous.phases.align_job",
    "delete": "analysis.deleting.delete_job",
    "release": "analysis.releases.publishing.release_job",
}

# What makes clips and videos comes in short parts, so it shares a queue. The rest is analysis.
RENDER_KINDS = (
    *("unpack", "import", "import-part", "remap", "cut", "cut-part", "cut-video"),
    *("render", "render-part", "videos", "videos-part", "items", "render-catch"),
)

# The parameter that lists a part's items, where each can be tried alone.
SHARES = {
    "import-part": "share",
    "cut-part": "recordings",
    "render-part": "stimuli",
    "features-part": "segments",
}

# What to do about an item that ends each worker that tries it, so that its batch can finish.
LAST_RESORTS = {"import-part": "corpus.importing.abandoning.give_up"}

# The follower's kind and title. It is given the finished job's `corpus`.
FOLLOWERS = dict.fromkeys(("import", "remap", "cut"), ("features", "Compute movement features"))
