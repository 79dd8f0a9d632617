"""Deleting a study or a corpus, with everything that rests on it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from analysis.models import Release, Run
from analysis.models.classifiers import Classifier, Labelling
from analysis.models.sequences import Master
from analysis.vectors import FEATURES
from corpus import removal
from corpus.models import Corpus, ImportFile, Segment
from corpus.models.studio import ReferenceVideo
from labs.access import labs_of
from labs.errors import InputError
from labs.models import Job, Role, User
from labs.purging import purge
from studies.models import Item, Participant, Payout, Pool, Stimulus, Study, Trial
from studies.running import payment, places

STILL_RATING = timedelta(minutes=30)  # since a participant's last sign of life


@dataclass(frozen=True)
class Losses:
    counts: dict[str, int]  # by what they count, in the plural; none is zero
    unpaid: int  # people who are due pay or a bonus and are in no payout file
    releases: list[Release]
    obstacles: list[str]  # why it cannot be deleted now


def _corpus(thing: Study | Corpus) -> Corpus:
    return thing.corpus if isinstance(thing, Study) else thing


def _studies(thing: Study | Corpus) -> QuerySet[Study]:
    return Study.objects.filter(pk=thing.pk) if isinstance(thing, Study) else thing.studies.all()


def _runs(thing: Study | Corpus) -> QuerySet[Run]:
    own = Q(corpus=thing) if isinstance(thing, Corpus) else Q()
    return Run.objects.filter(own | Q(study__in=_studies(thing)))


def _stimuli(thing: Study | Corpus) -> QuerySet[Stimulus]:
    """A study's stimuli stay with its corpus, but for the catch clips made for it alone."""
    if isinstance(thing, Corpus):
        return thing.stimuli.all()
    elsewhere = Item.objects.filter(study__corpus=thing.corpus_id).exclude(study=thing)
    return thing.stimuli.filter(kind=Stimulus.Kind.CATCH).exclude(
        pk__in=elsewhere.values("stimulus")
    )


def _jobs(thing: Study | Corpus) -> QuerySet[Job]:
    """Those that work on it, with their parts and followers."""
    ours = Q(params__study__in=list(_studies(thing).values_list("pk", flat=True)))
    if isinstance(thing, Corpus):
        ours |= Q(params__corpus=thing.pk)
        holders: list[QuerySet[Any]] = [
            thing.imports.all(),
            thing.video_uploads.all(),
            thing.analyses.all(),
            thing.searches.all(),
            Labelling.objects.filter(Q(corpus=thing) | Q(classifier__corpus=thing)),
            Master.objects.filter(action__corpus=thing),
            ReferenceVideo.objects.filter(recording__corpus=thing),
        ]
        for rows in holders:
            ours |= Q(pk__in=rows.values("job"))
    jobs = Job.objects.filter(lab=_corpus(thing).lab_id)
    return jobs.filter(chain__in=jobs.filter(ours, parent=None).values("chain"))


def _counts(thing: Study | Corpus) -> dict[str, int]:
    studies = _studies(thing)
    people = Participant.objects.filter(study__in=studies)
    ratings = Trial.objects.filter(participant__study__in=studies, rated_at__isnull=False)
    rows: dict[str, QuerySet[Any]] = {
        "ratings": ratings.filter(participant__pool__simulated=False),
        "participants": people.filter(pool__simulated=False),
        "simulated ratings": ratings.filter(participant__pool__simulated=True),
        "payout files": Payout.objects.filter(pool__study__in=studies),
        "reports": _runs(thing),
        "releases": Release.objects.filter(study__in=studies),
    }
    if isinstance(thing, Study):
        rows["catch clips"] = _stimuli(thing).distinct()
    else:
        rows |= {
            "studies": studies,
            "stimuli": _stimuli(thing),
            "recordings, with their original files": thing.recordings.all(),
            "clips": Segment.objects.filter(recording__corpus=thing, current=True),
            "actors, with their consent": thing.actors.all(),
            "reference videos": ReferenceVideo.objects.filter(recording__corpus=thing),
            "run sheets": thing.run_sheets.all(),
            "pieces of music": thing.music.all(),
            "saved classifiers": Classifier.objects.filter(corpus=thing),
        }
    return {name: count for name, each in rows.items() if (count := each.count())}


def _unpaid(studies: QuerySet[Study]) -> int:
    # SONA gives credit as people leave.
    pools = Pool.objects.filter(study__in=studies, simulated=False).exclude(recruiter="sona")
    due = (payment.due(pool, kind) for pool in pools for kind in Payout.Kind.values)
    return len({pk for people in due for pk in people.values_list("pk", flat=True)})


def _obstacles(thing: Study | Corpus, user: User) -> list[str]:
    studies, found = _studies(thing), []
    for study in studies.filter(state=Study.State.RUNNING):
        found.append(f"The study '{study}' is running. Close it first.")
    rating = Participant.objects.filter(
        study__in=studies,
        pool__simulated=False,
        state=Participant.State.ACTIVE,
        seen_at__gt=timezone.now() - STILL_RATING,
    )
    if count := rating.count():
        found.append(f"People are still rating ({count:,}). Wait until they have finished.")
    if _jobs(thing).filter(state=Job.State.RUNNING).exists():
        found.append("A job is working on it. Wait for that, or cancel it under Jobs.")
    owner = labs_of(user, Role.OWNER).filter(pk=_corpus(thing).lab_id).exists()
    if not owner and Release.objects.filter(study__in=studies).exists():
        found.append("It has published releases, so only an owner of the lab can delete it.")
    return found


def losses(thing: Study | Corpus, user: User) -> Losses:
    """What would go if `user` deleted it now."""
    studies = _studies(thing)
    releases = list(Release.objects.filter(study__in=studies))
    return Losses(_counts(thing), _unpaid(studies), releases, _obstacles(thing, user))


@transaction.atomic
def delete(thing: Study | Corpus, user: User, name: str, with_releases: bool = False) -> None:
    """`name` is what the user has typed. The caller has checked that they may see `thing`."""
    if name.split() != str(thing).split():
        raise InputError(f"Type the name exactly to delete it: {thing}")
    studies, corpus = _studies(thing), _corpus(thing)
    # Nobody may arrive, and no job begin, between the check and the deletion.
    list(studies.select_for_update(no_key=True).values("pk"))
    for pool in Pool.objects.filter(study__in=studies):
        places.lock_whole(pool)
    jobs = list(_jobs(thing).select_for_update().values_list("chain", "params__folder"))
    if found := _obstacles(thing, user):
        raise InputError(" ".join(found))
    releases = Release.objects.filter(study__in=studies)
    if releases.exists() and not with_releases:
        raise InputError("It has published releases, which others may cite. Confirm that they go.")
    folders = [run.file_name() for run in _runs(thing).only("lab", "folder")]
    folders += releases.values_list("folder", flat=True)
    folders += [upload for _, upload in jobs if upload]
    removal.remove_afterwards(corpus.lab_id, [("", folders)])
    _drop_videos(corpus, _stimuli(thing))
    if isinstance(thing, Corpus):
        _drop_sources(thing)
        purge(Corpus.objects.filter(pk=thing.pk))
    else:
        catch = list(_stimuli(thing).values_list("pk", flat=True))
        purge(studies)
        purge(Stimulus.objects.filter(pk__in=catch))
    purge(Job.objects.filter(chain__in={chain for chain, _ in jobs}))


def _drop_videos(corpus: Corpus, stimuli: QuerySet[Stimulus]) -> None:
    """With the features that `analysis.tables.shown_features` keeps of each."""
    removal.drop_videos(corpus, stimuli)
    versions, folder = range(1, FEATURES.version + 1), f"labs/{corpus.lab_id}/shown"
    keys = set(stimuli.values_list("key", flat=True))
    shown = ((key, [f"{folder}/{key}-{version}.npy" for version in versions]) for key in keys)
    removal.remove_afterwards(corpus.lab_id, shown)


def _drop_sources(corpus: Corpus) -> None:
    digests = ("digest", "companion_digest")
    stored = [
        *corpus.recordings.values_list(*digests, "motion_digest"),
        *ImportFile.objects.filter(batch__corpus=corpus).values_list(*digests),
    ]
    removal.drop_stored(corpus.lab_id, stored)
    own = [
        *ReferenceVideo.objects.filter(recording__corpus=corpus).values_list("folder", flat=True),
        *corpus.music.values_list("file", flat=True),
        *corpus.video_uploads.values_list("folder", flat=True),
    ]
    removal.remove_afterwards(corpus.lab_id, [("", own)])
