"""Designing, running and watching studies."""

from frontend.console.studies import (
    clips,
    creating,
    monitor,
    overview,
    pools,
    preview,
    questions,
    settings,
)

urls = [
    *clips.urls,
    *creating.urls,
    *monitor.urls,
    *overview.urls,
    *pools.urls,
    *preview.urls,
    *questions.urls,
    *settings.urls,
]
