"""Finding actions in raw takes, their timelines, and the phases of an action."""

from frontend.console.sequences import phases, searches

urls = [*searches.urls, *phases.urls]
