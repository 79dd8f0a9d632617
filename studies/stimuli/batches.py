"""Rendering many clips in one style."""

from typing import Any

from labs import jobs
from labs.working import Work
from studies.avatar.style import Style
from studies.models import Study
from studies.stimuli.planning import plan_stimuli
from studies.stimuli.rendering import render_parts


def render_stimuli(
    work: Work, corpus: int, segments: list[int], style: dict[str, Any], study: int | None = None
) -> list[jobs.Part]:
    """Plan the stimuli, give them to the draft `study`, and share out those not yet rendered."""
    stimuli = plan_stimuli(work, corpus, [[pk] for pk in sorted(segments)], Style(**style))
    for draft in Study.objects.filter(pk=study or 0, job=work.job, state=Study.State.DRAFT):
        draft.stimuli.set(stimuli)
    return render_parts(stimuli)
