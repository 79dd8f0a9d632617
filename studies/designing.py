"""A study from its draft to its close."""

from dataclasses import asdict, dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Actor, Consent, Corpus, Segment
from labs import jobs
from labs.errors import InputError
from labs.models import Job
from studies.avatar.style import Style
from studies.design import Design, emilya
from studies.models import Pool, Quota, Study
from studies.sampling.allocation import Candidate
from studies.sampling.stratified import sample


@dataclass(frozen=True)
class Selection:
    """Ids to filter by, where an empty list keeps all, and the sample to draw from what is left."""

    actors: list[int] = field(default_factory=list)
    emotions: list[int] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    per_cell: int | None = 1
    most: int | None = None
    seed: int = 0


def pick(corpus: Corpus, selection: Selection) -> list[int]:
    """The segments that a selection gives. Those without an emotion cannot be scored."""
    clips = (
        Segment.objects.clips(corpus).exclude(emotion=None).order_by("recording__digest", "start")
    )
    filters = {
        "recording__actor__in": selection.actors,
        "emotion__in": selection.emotions,
        "action__in": selection.actions,
    }
    clips = clips.filter(**{lookup: ids for lookup, ids in filters.items() if ids})
    rows = clips.values_list("pk", "recording__actor", "emotion", "action")
    candidates = [Candidate(pk, tuple(traits)) for pk, *traits in rows]
    return sample(candidates, selection.per_cell, selection.most, selection.seed)


@transaction.atomic
def create_study(study: Study, selection: Selection, style: Style) -> Study:
    """Save `study` as a draft of the Emilya design, and start rendering its stimuli."""
    corpus = study.corpus
    segments = pick(corpus, selection)
    if not segments:
        raise InputError("No clip with an emotion label fits this choice.")
    emotions = corpus.emotions.filter(segments__in=Segment.objects.clips(corpus)).distinct()
    study.design = emilya(emotion.name for emotion in emotions).dump()
    study.selection = asdict(selection)
    study.save()
    study.job = jobs.enqueue(
        corpus.lab,
        "render",
        f"Render stimuli for {study}",
        corpus=corpus.pk,
        segments=segments,
        style=asdict(style),
        study=study.pk,
    )
    study.save(update_fields=["job"])
    return study


def _draft(study: Study) -> QuerySet[Study]:
    return Study.objects.filter(pk=study.pk, state=Study.State.DRAFT)


def revise(study: Study, design: Design) -> None:
    if not _draft(study).update(design=design.dump()):
        raise InputError("A launched study's design is frozen.")


def delete_draft(study: Study) -> None:
    if not _draft(study).delete()[0]:
        raise InputError("A launched study is kept, with its ratings.")
    if study.job:
        jobs.cancel(study.job.chain)


def obstacles(study: Study) -> list[str]:
    """What stands in the way of a launch."""
    found = []
    stimuli = study.stimuli.all()
    rendering = study.job is not None and study.job.state != Job.State.DONE
    if rendering or not stimuli.exists() or stimuli.filter(duration=None).exists():
        found.append("The stimuli are not all rendered yet.")
    shown = Actor.objects.filter(recordings__segments__stimuli__in=stimuli)
    if lacking := shown.filter(consent__lt=Consent.RATING).distinct():
        codes = ", ".join(actor.code for actor in lacking)
        found.append(f"No consent to be shown to raters is recorded for {codes}.")
    return found


@transaction.atomic
def launch(study: Study) -> Pool:
    """Freeze the design and open the study's link."""
    if found := obstacles(study):
        raise InputError(" ".join(found))
    if not _draft(study).update(state=Study.State.RUNNING, launched_at=timezone.now()):
        raise InputError("This study has been launched already.")
    study.refresh_from_db()
    return open_pool(study, "Open link")


@transaction.atomic
def open_pool(study: Study, name: str, simulated: bool = False) -> Pool:
    pool, new = study.pools.get_or_create(name=name, simulated=simulated)
    if new:
        Quota.objects.bulk_create(Quota(pool=pool, stimulus=each) for each in study.stimuli.all())
    return pool


def set_open(study: Study, is_open: bool) -> None:
    """Closing turns newcomers away. Those who have begun can finish."""
    launched = Study.objects.filter(pk=study.pk).exclude(state=Study.State.DRAFT)
    launched.update(state=Study.State.RUNNING if is_open else Study.State.CLOSED)
