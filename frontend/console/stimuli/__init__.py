"""Styles, rendering and uploaded videos."""

from frontend.console.stimuli import gallery, styles, videos

urls = [*gallery.urls, *styles.urls, *videos.urls]
