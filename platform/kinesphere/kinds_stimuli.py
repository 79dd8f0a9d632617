HANDLERS = {
    "videos": "studies.stimuli.uploading.list_videos",
    "videos-part": "studies.stimuli.uploading.clean_videos",
}
FOLLOWERS: dict[str, tuple[str, str]] = {}
