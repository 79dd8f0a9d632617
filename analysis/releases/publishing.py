"""Publishing a study's ratings as a release, which appears whole or not at all."""

import uuid
from datetime import date
from random import Random
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from analysis import erasing
from analysis.models import Release
from analysis.models.releases import LooseFolder
from analysis.releases.screening import refuse_names
from analysis.releases.settings import Settings
from corpus.models import Consent, Recording
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work
from studies.models import Study, Trial
from studies.ratings import ratings_of

if TYPE_CHECKING:
    from analysis.releases.snapshot import Snapshot

MOST_BUILDS = 5


def releasable(study: Study, simulated: bool) -> QuerySet[Trial]:
    if study.state == Study.State.DRAFT:
        raise InputError("A draft cannot be released. Launch the study first.")
    ratings = ratings_of(study, simulated, Consent.RELEASE)
    if ratings.exists():
        return ratings
    if ratings_of(study, simulated).exists():
        raise InputError("No actor of the rated clips has consented to a release.")
    raise InputError("There are no ratings to release yet.")


def open_until(study: Study, simulated: bool) -> date | None:
    """The last day on which someone whose ratings would be released can withdraw, if to come."""
    if simulated:
        return None
    theirs = ratings_of(study, False, Consent.RELEASE).filter(participant=OuterRef("pk"))
    raters = study.participants.filter(Exists(theirs), withdraw_by__gte=timezone.now().date())
    return raters.order_by("-withdraw_by").values_list("withdraw_by", flat=True).first()


def left_out(study: Study, simulated: bool) -> int:
    """How many rated clips their actors' consent keeps out."""
    lacking = study.stimuli.filter(segment__recording__actor__consent__lt=Consent.RELEASE)
    if not lacking.exists():
        return 0
    ratings = ratings_of(study, simulated, Consent.WITHDRAWN).order_by()
    return ratings.filter(stimulus__in=lacking).values("stimulus").distinct().count()


def preview(study: Study, simulated: bool, settings: Settings | None) -> dict[str, Any]:
    """What publishing now would leave out and, given settings, what their rule would validate."""
    ratings = releasable(study, simulated)
    found = {"left_out": left_out(study, simulated), "open_until": open_until(study, simulated)}
    if settings is None:
        return found
    from analysis.releases.labelling import kept

    return found | kept(ratings, study.plan, settings) | {"rule": str(settings.rule)}


def last_version(study: Study) -> Release | None:
    """The newest of people's ratings, even if withdrawn. A pilot's only if there is none."""
    return study.releases.order_by("simulated", "-version").first()


def next_settings(study: Study) -> Settings:
    """What a new version starts from: the last one's, without its DOI and its confirmation."""
    last = last_version(study)
    return Settings.load(last.settings if last else {}).changed(doi="", before_deadline=False)


def _refuse(study: Study, simulated: bool, settings: Settings) -> None:
    refuse_names(study, simulated, releasable(study, simulated), settings)
    if not settings.before_deadline and (last := open_until(study, simulated)):
        raise InputError(
            f"Raters can withdraw until {last.day} {last:%B %Y}. Wait, or confirm that you want "
            "to publish before that deadline."
        )


def publish(study: Study, simulated: bool, settings: Settings | None = None) -> Job:
    """Queue the next version. Without `settings`, it takes `next_settings`."""
    settings = settings or next_settings(study)
    _refuse(study, simulated, settings)
    params = {"study": study.pk, "simulated": simulated, "settings": settings.dump()}
    return jobs.enqueue(study.corpus.lab, "release", f"Publish {study}", **params)


def publish_again(release: Release) -> Job:
    """A new version from today's data, with this one's settings and confirmation but no DOI."""
    settings = Settings.load(release.settings).changed(doi="")
    return publish(release.study, release.simulated, settings)


def release_job(work: Work, study: int, simulated: bool, settings: dict[str, Any]) -> None:
    """Build again if another version appeared meanwhile, or if someone withdrew."""
    for _ in range(MOST_BUILDS):
        work.progress(0, 1)
        for loose in LooseFolder.objects.filter(job=work.job):  # of an attempt that was killed
            erasing.discard(loose)
        if Release.objects.filter(built_by=work.job.chain).exists():
            return
        if _build(work, Study.objects.get(pk=study), simulated, Settings.load(settings)):
            # Someone who withdrew as it was being saved found no release to end.
            erasing.retire(Release.objects.filter(built_by=work.job.chain))
            return
    raise InputError("The study kept changing while the release was being built. Run it again.")


def _build(work: Work, study: Study, simulated: bool, settings: Settings) -> bool:
    from analysis.learning.scoring import Steps
    from analysis.releases import changes, package, snapshot

    steps, rows = Steps(package.STEPS + 1, work.progress), releasable(study, simulated)
    earlier = list(study.releases.order_by("-version"))
    # The chain's id never leaves the lab, so nobody outside can trace the codes back.
    data = snapshot.take(study, simulated, rows, settings, Random(work.job.chain.int), steps.part())
    _refuse(study, simulated, settings)  # after the snapshot, so that it covers all that is in it
    release = Release(
        study=study,
        version=earlier[0].version + 1 if earlier else 1,
        title=settings.title or " ".join(study.title.split()),
        counts=data.counts | {"left_out": left_out(study, simulated)},
        settings=settings.dump(),
        clips=changes.clips_to_keep(data),
        folder=f"labs/{study.corpus.lab_id}/releases/{uuid.uuid4().hex}",
        built_by=work.job.chain,
        published_at=timezone.now(),
        **data.made_up,
    )
    alike = [each for each in earlier if each.simulated == simulated]
    loose = LooseFolder.objects.create(name=release.folder, job=work.job)
    try:
        with files.saving() as draft_of:
            package.write_package(draft_of(release.folder), release, data, alike, steps)
        return _save(release, data, loose)
    finally:
        if not Release.objects.filter(folder=release.folder).exists():
            files.remove(release.folder)
            LooseFolder.objects.filter(pk=loose.pk).delete()


@transaction.atomic
def _save(release: Release, data: "Snapshot", loose: LooseFolder) -> bool:
    study = Study.objects.select_for_update(no_key=True).get(pk=release.study_id)
    if study.releases.filter(version=release.version).exists():
        return False
    if not LooseFolder.objects.filter(pk=loose.pk).delete()[0]:
        return False  # the job lost its lease, and its folder with it
    clips = data.clips.assign(
        recording=[stimulus.segment.recording_id for stimulus in data.stimuli.values()]
    )
    recordings = Recording.objects.filter(corpus=study.corpus_id).values_list("pk", "actor")
    # By whose they are now: a recording may have passed to another actor during the build.
    shown = set(clips["recording"])
    actors = {actor for pk, actor in recordings if pk in shown}
    release.save()
    release.actors.add(*actors)
    release.raters.add(*data.raters)
    release.motions.add(*set(clips.dropna(subset="motion")["recording"].tolist()))
    if Release.objects.get(pk=release.pk).withdrawn:
        transaction.set_rollback(True)
        return False
    return True
