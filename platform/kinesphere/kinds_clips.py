HANDLERS: dict[str, str] = {
    "cut": "corpus.cutting.cut_recordings",
    "cut-part": "corpus.cutting.cut_part",
    "remap": "corpus.skeletons.remap",
}
FOLLOWERS: dict[str, tuple[str, str]] = {
    "cut": ("features", "Compute movement features"),
    "remap": ("features", "Compute movement features"),
}
