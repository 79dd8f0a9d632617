"""Rendering planned stimuli. A file, once stored, is never written again."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from labs import files, jobs
from labs.errors import InputError
from labs.working import Work
from studies.avatar.style import Staging, Style
from studies.models import Stimulus
from studies.stimuli.locking import holding
from studies.stimuli.planning import require_consent

if TYPE_CHECKING:
    from corpus.motion.model import Motion

PART_SIZE = 4  # stimuli
_ARRAYS = ("positions", "orientations", "measured", "oriented")


def render_parts(stimuli: Iterable[Stimulus]) -> list[jobs.Part]:
    """Parts, for a job to return, that render those of the stimuli that are not rendered yet."""
    waiting = {s.pk for s in stimuli if s.duration is None and s.kind == Stimulus.Kind.RENDERED}
    return jobs.shared_out("render-part", "stimuli", sorted(waiting), PART_SIZE)


def render_part(work: Work, stimuli: list[int]) -> None:
    """One that cannot be rendered does not hold up the others; the part fails after them."""
    refusals = []
    for done, pk in enumerate(stimuli):
        report = partial(work.progress, done, len(stimuli))
        report()
        if stimulus := Stimulus.objects.filter(pk=pk, duration=None).first():
            try:
                _render(stimulus, report)
            except InputError as refusal:
                refusals.append(refusal)
    if refusals:
        raise refusals[0]


def _render(stimulus: Stimulus, report: Callable[[], None]) -> None:
    from corpus.video import probe
    from studies.avatar.rendering import render_video

    segments = stimulus.segments()
    require_consent(segments)
    with holding(stimulus.key, report):
        row = Stimulus.objects.filter(pk=stimulus.pk, duration=None)
        if not row.exists():  # rendered or deleted while this worker waited
            return
        if files.exists(stimulus.file_name):
            seconds = probe(files.path(stimulus.file_name)).duration
        else:
            style, staging = Style(**stimulus.style), Staging(**stimulus.staging)
            motions = [segment.motion() for segment in segments]
            with files.saving() as draft_of:
                # The video takes its name last, so that where it is, the motion is too.
                _keep([_as_shown(each, style) for each in motions], draft_of(stimulus.motions_name))
                draft = draft_of(stimulus.file_name)
                seconds = render_video(motions, style, staging, draft, lambda *_: report())
        row.update(duration=seconds, size=files.size(stimulus.file_name))


def _as_shown(motion: "Motion", style: Style) -> "Motion":
    from studies.avatar.retargeting import retarget
    from studies.avatar.timing import resample

    return replace(retarget(resample(motion, style.rate)), notes=())


def _keep(motions: list["Motion"], out: Path) -> None:
    import numpy as np

    arrays = {f"{name}{at}": getattr(m, name) for at, m in enumerate(motions) for name in _ARRAYS}
    np.savez(out, **arrays)


def shown_motions(stimulus: Stimulus) -> list["Motion"]:
    """The retargeted motion of each trial, at the video's rate. An uploaded video has none.

    It is stored with the video, since a later renderer may retarget differently.
    """
    import numpy as np

    from corpus.motion.model import Motion

    if not stimulus.segment.recording.motion_digest:
        return []
    style, kept = Style(**stimulus.style), files.path(stimulus.motions_name)
    if not kept.exists():  # a catch clip, or one that is still to be rendered
        return [_as_shown(segment.motion(), style) for segment in stimulus.segments()]
    with np.load(kept) as arrays:
        return [
            Motion(rate=style.rate, **{name: arrays[f"{name}{at}"] for name in _ARRAYS})
            for at in range(len(arrays) // len(_ARRAYS))
        ]
