"""Aligning an action's clips, and the phases that are marked once for all of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from analysis.continuous import material
from analysis.models.sequences import Master
from corpus.models import Action, Segment
from corpus.sheets import tidy
from labs import jobs
from labs.errors import InputError
from labs.working import Work

if TYPE_CHECKING:
    from analysis.sequences import alignment

MOST_PHASES = 8


@transaction.atomic
def start_aligning(action: Action) -> Master:
    master = action.masters.first() or action.masters.create()
    title = f"Align the clips of {action}"
    master.job = jobs.enqueue(action.corpus.lab, "align", title, master=master.pk)
    master.save(update_fields=["job"])
    return master


def template_of(master: Master) -> "alignment.Master":
    import numpy as np

    from analysis.sequences import alignment

    assert master.template
    return alignment.Master(np.array(master.template["mean"]), np.array(master.template["spread"]))


def align_job(work: Work, master: int) -> None:
    """Once phases are marked, the master stays as it is, and new clips are aligned to it."""
    import numpy as np

    from analysis.features.channels import channels
    from analysis.sequences import alignment
    from analysis.sequences.observations import observe

    if not (row := Master.objects.filter(pk=master).first()):
        return
    action = row.action
    if not (clips := list(material.labelled(action.corpus).filter(action=action))):
        raise InputError(f"No clip of up to {material.LONGEST} s shows {action}.")
    if not row.phases:
        some = material.spread_over(clips, material.MOST_EXAMPLES)
        motions = (material.one_handed(clip.motion(), action.either_hand) for clip in some)
        made = alignment.align([observe(motion) for motion in motions])
        row.template = {"mean": made.mean.round(4).tolist(), "spread": made.spread.tolist()}
    template, curves, row.warps = template_of(row), [], {}
    for done, clip in enumerate(clips):
        work.progress(done, len(clips))
        motion = material.one_handed(clip.motion(), action.either_hand)
        warp = template.warp(observe(motion))
        row.warps[str(clip.pk)] = warp.round(3).tolist()
        curves.append(alignment.warped(np.sqrt(channels(motion).energy), warp))
    row.energy = np.percentile(curves, [25, 50, 75], axis=0).round(3).tolist()
    row.save(update_fields=["template", "energy", "warps"])


def mark(master: Master, rows: Iterable[tuple[str, str]]) -> None:
    """From the percentage at which each phase begins, and its name. Empty rows are passed over."""
    if not master.template:
        raise InputError("align the clips first")
    phases: dict[int, str] = {}
    for start, name in ((tidy(start), tidy(name)) for start, name in rows):
        if not (start or name):
            continue
        if not (start.isdecimal() and len(start) <= 2) or int(start) in phases:
            raise InputError("each phase begins at a whole percentage of its own, from 0 to 99")
        phases[int(start)] = name[:100]
    if len(phases) > MOST_PHASES:
        raise InputError(f"an action has {MOST_PHASES} phases at most")
    master.phases = [[at, phases[at] or f"phase {n}"] for n, at in enumerate(sorted(phases), 1)]
    master.save(update_fields=["phases"])


def aligned(master: Master) -> list[int]:
    """The clips to which its phases are carried."""
    clips = material.labelled(master.action.corpus_id).filter(action=master.action)
    ids = clips.values_list("pk", flat=True) if master.phases else ()
    return [pk for pk in ids if master.warps.get(str(pk))]


def carried(master: Master, clips: Sequence[int]) -> Iterator[tuple[Segment, list[float]]]:
    """Each of these aligned clips, with its phases' edges in seconds into the recording."""
    from analysis.sequences import alignment

    starts = [start for start, _ in master.phases]
    found = Segment.objects.with_labels().in_bulk(clips)
    for clip in (found[pk] for pk in clips if pk in found):
        edges = alignment.carried(master.warps[str(clip.pk)], starts)
        yield clip, [clip.begins + at * clip.duration for at in edges]
