"""A withdrawal, followed into everything that was made from that person's data."""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.models import Release, Run
from analysis.models.releases import LooseFolder
from corpus.models import Actor
from labs import files
from labs.models import Job
from studies import taking
from studies.models import Participant


def _forget(runs: QuerySet[Run]) -> None:
    for run in runs.defer("report"):
        with transaction.atomic():
            LooseFolder.objects.get_or_create(name=run.file_name())
            run.delete()


def erase_runs(runs: QuerySet[Run]) -> None:
    _forget(runs)
    _discard_loose()


def withdraw(participant: Participant) -> None:
    """Reports quote free labels, so they go. A release keeps its row, to say why it is gone."""
    study = participant.pool.study
    reports = study.runs.filter(kind="perception", settings__simulated=False)
    # Together: they cannot withdraw twice, so no crash and no backup may come between.
    with transaction.atomic():
        taking.withdraw(participant)
        if not participant.finished_at:
            return
        _forget(reports)
    _forget(reports)  # one that was saved meanwhile has not seen the withdrawal
    retire(study.releases.all())


def withdraw_again(participant: Participant) -> None:
    """For someone whom a backup has brought back. Their deadline may have passed since."""
    participant.withdraw_by = max(participant.withdraw_by, timezone.now().date())  # is not saved
    withdraw(participant)


def record_consent(actors: QuerySet[Actor], consent: int) -> None:
    """Set their consent, and end for good the releases that it no longer covers."""
    corpora = set(actors.values_list("corpus", flat=True))
    actors.update(consent=consent)
    retire(Release.objects.filter(study__corpus__in=corpora))


def retire(releases: QuerySet[Release]) -> None:
    """Put on record which of these have lost someone, and remove the folders that must go."""
    for release in releases.filter(loss="").only("study", "folder"):
        if lost := vars(release)["lost"]:
            with transaction.atomic():
                if Release.objects.filter(pk=release.pk, loss="").update(loss=lost):
                    LooseFolder.objects.create(name=release.folder)
    _discard_loose()


def _discard_loose() -> None:
    # Nothing serves them any longer, and the sweep tries again.
    with suppress(files.StorageError):
        for loose in LooseFolder.objects.exclude(job__state=Job.State.RUNNING):
            discard(loose)


def discard(loose: LooseFolder) -> None:
    # Locked, so that a build which outlived its lease cannot publish the folder as it goes.
    with transaction.atomic():
        if row := LooseFolder.objects.select_for_update().filter(pk=loose.pk).first():
            files.remove(row.name)
            row.delete()


def sweep() -> None:
    """Finish what a crash cut short, and follow consent that was lowered in any other way."""
    retire(Release.objects.all())
