"""A rater's withdrawal, followed into everything that was made from their answers."""

from django.db.models import QuerySet

from analysis.models import Run
from labs import files
from studies import taking
from studies.models import Participant


def erase_runs(runs: QuerySet[Run]) -> None:
    for run in runs.defer("report"):
        files.remove(run.file_name())
        run.delete()


def withdraw(participant: Participant) -> None:
    """Reports quote free labels, so they go. A release keeps its row, to say why it is gone."""
    study = participant.pool.study
    taking.withdraw(participant)
    if participant.finished_at:
        erase_runs(study.runs.filter(kind="perception", settings__simulated=False))
        for release in study.releases.filter(raters=participant):
            files.remove(release.folder)
