"""Ratings from elsewhere, as a job. The sheet may name raters, so only its report is kept."""

from analysis import runs
from analysis.erasing import erase_runs
from analysis.models import Run
from corpus.sheets import MAX_BYTES
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job, Lab
from labs.working import Work

KIND = "imported-ratings"


def start(lab: Lab, folder: str, scales: list[str], reference: str, merge: list[list[str]]) -> Job:
    """`folder` is the stored name of an upload."""
    sheets = [file for file in files.path(folder).iterdir() if file.is_file()]
    if len(sheets) != 1 or sheets[0].stat().st_size > MAX_BYTES:
        files.remove(folder)
        raise InputError(f"Choose one sheet, of {MAX_BYTES >> 20} MB at most.")
    name, settings = sheets[0].name, {"scales": scales, "reference": reference, "merge": merge}
    return jobs.enqueue(lab, KIND, f"Analyse {name}"[:200], folder=folder, name=name, **settings)


def remove(run: Run) -> None:
    """With its job, whose title has the sheet's name."""
    if run.kind != KIND:
        raise InputError("Only the report of a rating sheet is deleted by itself.")
    made = Job.objects.filter(chain=run.folder)
    if made.filter(state__in=Job.OPEN).exists():
        raise InputError("Its job is just ending. Try again in a moment.")
    erase_runs(Run.objects.filter(pk=run.pk))
    made.delete()


def report_job(
    work: Work, folder: str, name: str, scales: list[str], reference: str, merge: list[list[str]]
) -> None:
    from analysis.reports.perception.imported import sheet_report

    if not Run.objects.filter(folder=work.job.chain).exists():
        sheet = files.path(folder) / name
        if not sheet.exists():
            raise InputError("The sheet is no longer here. Upload it again.")
        report = sheet_report(sheet.read_bytes(), name, scales, reference, merge, work.progress)
        settings = {"scales": scales, "reference": reference, "merge": merge}
        run = Run(lab=work.job.lab, kind=KIND, settings=settings, folder=work.job.chain)
        run.inputs = report.provenance["inputs"]
        runs.store(run, report)
    files.remove(folder)
