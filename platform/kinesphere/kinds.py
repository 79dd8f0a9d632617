"""The kinds of job, and which follows which."""

from kinesphere import (
    kinds_catalogue,
    kinds_clips,
    kinds_learning,
    kinds_reports,
    kinds_stimuli,
    kinds_studio,
)

HANDLERS = {
    "unpack": "corpus.importing.staging.unpack_upload",
    "import": "corpus.importing.reading.import_files",
    "import-part": "corpus.importing.reading.read_files",
    "features": "analysis.vectors.compute_corpus",
    "features-part": "analysis.vectors.compute_segments",
    "render": "studies.stimuli.render_stimuli",
    "render-part": "studies.stimuli.render_part",
    "items": "studies.items.prepare_items",
    "render-catch": "studies.items.render_catch_part",
    "perception": "analysis.runs.perception_job",
    "forest": "analysis.runs.forest_job",
    "sequences": "analysis.continuous.finding.search_job",
    "align": "analysis.continuous.phases.align_job",
    "release": "analysis.releases.publishing.release_job",
}

# The follower's kind and title. It is given the finished job's `corpus`.
FOLLOWERS = {"import": ("features", "Compute movement features")}

for area in (
    kinds_clips,
    kinds_studio,
    kinds_stimuli,
    kinds_reports,
    kinds_catalogue,
    kinds_learning,
):
    HANDLERS |= area.HANDLERS
    FOLLOWERS |= area.FOLLOWERS
