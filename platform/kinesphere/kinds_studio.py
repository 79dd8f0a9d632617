HANDLERS = {"cut-video": "corpus.studio.videos.cut_video"}
FOLLOWERS: dict[str, tuple[str, str]] = {}
