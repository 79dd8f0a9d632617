"""Stimuli: planned from segments and a style, and each rendered at most once."""

from studies.stimuli.batches import render_stimuli
from studies.stimuli.joining import with_further_trials
from studies.stimuli.planning import plan_stimuli
from studies.stimuli.rendering import render_part, render_parts, shown_motions

__all__ = [
    "plan_stimuli",
    "render_part",
    "render_parts",
    "render_stimuli",
    "shown_motions",
    "with_further_trials",
]
