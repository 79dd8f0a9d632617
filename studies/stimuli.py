"""Rendering segments as stimuli, each at most once."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.db import transaction

from corpus.models import Segment
from labs import files, jobs
from labs.working import Work
from studies.avatar.style import Staging, Style
from studies.keys import render_key
from studies.models import Stimulus, Study

if TYPE_CHECKING:
    from corpus.motion.model import Motion

PART_SIZE = 4  # stimuli


def _key(segment: Segment, style: Style, staging: Staging) -> str:
    recording = segment.recording
    content = [recording.motion_digest, recording.rate, segment.start, segment.stop]
    return render_key(content, style, staging)


def _staging(work: Work, corpus: int, action: int | None, style: Style) -> Staging:
    """From all the action's clips, not only those picked, so that studies can share stimuli."""
    from studies.avatar.staging import stage_action

    clips = Segment.objects.clips(corpus).filter(action=action).select_related("recording__corpus")

    def motions() -> Iterator["Motion"]:
        for clip in clips.order_by("pk"):
            work.progress(0, 0)
            yield clip.motion()

    return stage_action(motions(), style)


def render_stimuli(
    work: Work, corpus: int, segments: list[int], style: dict[str, Any], study: int | None = None
) -> list[jobs.Part]:
    """Plan the stimuli, give them to the draft `study`, and share out those not yet rendered."""
    look = Style(**style)
    clips = list(Segment.objects.filter(pk__in=segments).select_related("recording").order_by("pk"))
    actions = {clip.action_id for clip in clips}
    stagings = {action: _staging(work, corpus, action, look) for action in actions}
    with transaction.atomic():
        stimuli = [
            Stimulus.objects.get_or_create(
                corpus_id=corpus,
                segment=clip,
                key=_key(clip, look, stagings[clip.action_id]),
                defaults={"style": asdict(look), "staging": asdict(stagings[clip.action_id])},
            )[0]
            for clip in clips
        ]
        for draft in Study.objects.filter(pk=study or 0, job=work.job, state=Study.State.DRAFT):
            draft.stimuli.set(stimuli)
    waiting = [stimulus.pk for stimulus in stimuli if stimulus.duration is None]
    return jobs.shared_out("render-part", "stimuli", waiting, PART_SIZE)


def render_part(work: Work, stimuli: list[int]) -> None:
    from corpus.video import probe
    from studies.avatar.rendering import render_video

    for done, pk in enumerate(stimuli):
        stimulus = Stimulus.objects.get(pk=pk)

        def report(*_: int, done: int = done) -> None:
            work.progress(done, len(stimuli))

        file = files.path(stimulus.file_name)
        if not file.exists():
            style, staging = Style(**stimulus.style), Staging(**stimulus.staging)
            with files.saving() as draft_of:
                draft = draft_of(stimulus.file_name)
                render_video([stimulus.segment.motion()], style, staging, draft, report)
        Stimulus.objects.filter(pk=pk).update(duration=probe(file).duration)
