"""Preparing and running recording sessions."""

from frontend.console.studio import logs, material, sheets, videos

urls = [*logs.urls, *material.urls, *sheets.urls, *videos.urls]
