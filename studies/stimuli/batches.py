"""Rendering many clips in one style."""

from dataclasses import asdict
from typing import Any

from corpus.models import Corpus, Segment
from corpus.models.recordings import Segments
from labs import jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work
from studies.avatar.style import Style
from studies.stimuli.joining import with_further_trials
from studies.stimuli.planning import plan_stimuli
from studies.stimuli.rendering import render_parts

KIND = "render"
# The labels that pick clips, each with its lookup from a segment.
LABELS = {"actor": "recording__actor", "emotion": "emotion", "action": "action"}


def picked(corpus: Corpus | int, labels: dict[str, int]) -> Segments:
    """The clips that can be rendered and have these labels, which are given as ids."""
    return Segment.objects.clips(corpus).filter(**{LABELS[k]: pk for k, pk in labels.items()})


def start(corpus: Corpus, labels: dict[str, int], style: Style, name: str, up_to: int = 1) -> Job:
    """Queue a batch. It keeps the style's settings, whatever becomes of the style called `name`."""
    count = picked(corpus, labels).count()
    if not count:
        raise InputError("No clip with motion fits this choice.")
    title = f"Render {count:,} {'clip' if count == 1 else 'clips'} of {corpus} as “{name}”"
    return jobs.enqueue(
        corpus.lab, KIND, title, corpus=corpus.pk, labels=labels, style=asdict(style), up_to=up_to
    )


def render_stimuli(
    work: Work, corpus: int, labels: dict[str, int], style: dict[str, Any], up_to: int
) -> list[jobs.Part]:
    clips = picked(corpus, labels).order_by("pk").values_list("pk", flat=True)
    groups = with_further_trials(corpus, clips, up_to)
    return render_parts(plan_stimuli(work, corpus, groups, Style(**style)))
