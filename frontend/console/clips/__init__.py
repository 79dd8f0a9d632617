"""Browsing, labelling and cutting a corpus's clips."""

from frontend.console.clips import clip, coverage, editor, labels, listing, skeletons

urls = [*listing.urls, *coverage.urls, *clip.urls, *editor.urls, *labels.urls, *skeletons.urls]
