"""Styles, rendering and uploaded videos."""

from frontend.console.stimuli import archive, gallery, styles, videos

urls = [*archive.urls, *gallery.urls, *styles.urls, *videos.urls]
