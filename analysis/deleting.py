"""Deleting a study or a corpus, with everything that rests on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from analysis.models import Release, Run
from analysis.models.classifiers import Classifier, Labelling
from analysis.models.sequences import Master
from corpus import removal
from corpus.models import Corpus, ImportFile, Recording, Segment
from corpus.models.studio import ReferenceVideo
from corpus.turns import in_turns
from labs.access import labs_of
from labs.errors import InputError
from labs.jobs import enqueue
from labs.models import Job, Role, User
from labs.purging import purge
from labs.working import Work
from studies.models import Item, Participant, Payout, Pool, Stimulus, Study, Trial
from studies.running import payment, places

STILL_RATING = timedelta(minutes=30)  # since a participant's last sign of life
# Trials, stimuli, recordings and listed files: in a request, and in one transaction of a job.
AT_ONCE, TURN = 10_000, 2000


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
def delete(thing: Study | Corpus, user: User, name: str, with_releases: bool = False) -> Job | None:
    """`name` is what the user has typed. The caller has checked that they may see `thing`.

    Its releases and reports go at once. If it is large, the job that this returns does the rest.
    """
    if name.split() != str(thing).split():
        raise InputError(f"Type the name exactly to delete it: {thing}")
    studies, corpus = _studies(thing), _corpus(thing)
    _shut(thing)
    if found := _obstacles(thing, user):
        raise InputError(" ".join(found))
    releases = Release.objects.filter(study__in=studies)
    if releases.exists() and not with_releases:
        raise InputError("It has published releases, which others may cite. Confirm that they go.")
    _drop_results(thing)
    _drop_jobs(corpus.lab_id, _jobs(thing))
    if sum(rows.count() for rows in _bulk(thing)) <= AT_ONCE:
        _drop_rest(thing)
        return None
    studies.filter(state=Study.State.PAUSED).update(state=Study.State.CLOSED)
    kind = str(thing._meta.model_name)
    return enqueue(corpus.lab, "delete", f"Delete {thing}", **{kind: thing.pk})


def _bulk(thing: Study | Corpus) -> list[QuerySet[Any]]:
    """What there can be very many of, in an order in which they can go."""
    trials = Trial.objects.filter(participant__study__in=_studies(thing))
    if isinstance(thing, Study):
        return [trials]
    listed = ImportFile.objects.filter(batch__corpus=thing)
    return [trials, thing.stimuli.all(), listed, thing.recordings.all()]


def delete_job(work: Work, study: int | None = None, corpus: int | None = None) -> None:
    """In turns, so that other studies' raters never wait long for the database."""
    rows = Study.objects.filter(pk=study) if study else Corpus.objects.filter(pk=corpus or 0)
    if (thing := rows.first()) is None:
        return
    bulk = [(rows.model, list(rows.values_list("pk", flat=True))) for rows in _bulk(thing)]
    done, total = 0, sum(len(ids) for _, ids in bulk)
    for model, ids in bulk:
        for share in in_turns(sorted(ids), TURN):
            work.progress(done := done + len(share), total)
            with transaction.atomic():
                _refuse_if_used(thing, work.job.created_at)
                _drop(_corpus(thing), model._base_manager.filter(pk__in=share))
    with transaction.atomic():
        _shut(thing)
        _refuse_if_used(thing, work.job.created_at)
        _drop_results(thing)
        _drop_jobs(work.job.lab_id, _jobs(thing).exclude(chain=work.job.chain))
        _drop_rest(thing)


def _shut(thing: Study | Corpus) -> None:
    """Nobody may arrive, and no job begin, between a check and the deletion."""
    list(_studies(thing).select_for_update(no_key=True).values("pk"))
    for pool in Pool.objects.filter(study__in=_studies(thing)):
        places.lock_whole(pool)
    list(_jobs(thing).select_for_update().values("pk"))


def _refuse_if_used(thing: Study | Corpus, since: datetime) -> None:
    """Nobody has confirmed that what came later may go."""
    studies = _studies(thing)
    later: list[QuerySet[Any]] = [
        studies.filter(state=Study.State.RUNNING),
        Participant.objects.filter(study__in=studies, consented_at__gt=since),
        Release.objects.filter(study__in=studies),
    ]
    if isinstance(thing, Corpus):
        later += [thing.imports.filter(created_at__gt=since), studies.filter(created_at__gt=since)]
    if any(rows.exists() for rows in later):
        raise InputError("It has been used since its deletion was confirmed. Delete it anew.")


def _drop_results(thing: Study | Corpus) -> None:
    releases = Release.objects.filter(study__in=_studies(thing))
    folders = [run.file_name() for run in _runs(thing).only("lab", "folder")]
    _drop_folders(_corpus(thing).lab_id, [*folders, *releases.values_list("folder", flat=True)])
    purge(releases)
    purge(_runs(thing))


def _drop_jobs(lab: int, jobs: QuerySet[Job]) -> None:
    found = list(jobs.values_list("chain", "params__folder"))
    _drop_folders(lab, [upload for _, upload in found if upload])
    purge(Job.objects.filter(chain__in={chain for chain, _ in found}))


def _drop_folders(lab: int, names: Iterable[str]) -> None:
    removal.remove_afterwards(lab, (("", [name]) for name in names))


def _drop_rest(thing: Study | Corpus) -> None:
    if isinstance(thing, Study):
        catch = list(_stimuli(thing).values_list("pk", flat=True))
        purge(_studies(thing))
        _drop(thing.corpus, Stimulus.objects.filter(pk__in=catch))
        return
    for rows in _bulk(thing):
        _drop(thing, rows)
    music = thing.music.values_list("file", flat=True)
    _drop_folders(thing.lab_id, [*music, *thing.video_uploads.values_list("folder", flat=True)])
    purge(Corpus.objects.filter(pk=thing.pk))


def _drop(corpus: Corpus, rows: QuerySet[Any]) -> None:
    """Rows of one of the kinds in `_bulk`, with their files."""
    digests = ("digest", "companion_digest")
    if rows.model is Stimulus:
        removal.drop_videos(corpus, rows)
    elif rows.model is ImportFile:
        removal.drop_stored(corpus.lab_id, list(rows.values_list(*digests)))
    elif rows.model is Recording:
        removal.drop_stored(corpus.lab_id, list(rows.values_list(*digests, "motion_digest")))
        videos = ReferenceVideo.objects.filter(recording__in=rows)
        _drop_folders(corpus.lab_id, videos.values_list("folder", flat=True))
    purge(rows)
