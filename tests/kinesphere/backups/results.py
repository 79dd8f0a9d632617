"""What must be the same after a restore. As a program, it prints that of its installation."""

import hashlib
import json


def digest(data):
    return hashlib.sha256(data).hexdigest()


def _tables(run):
    from analysis import runs
    from analysis.reports.model import Report
    from labs import files

    names = (f"{table.name}.csv" for table in Report.load(run.report).tables)
    return {name: files.path(runs.stored_file(run, name)).read_text() for name in names}


def results():
    """The releases' files, and the reports' tables as they are stored and as computed now."""
    from analysis import runs
    from analysis.models import Release, Run
    from labs import files
    from labs.models import Job
    from labs.working import Work

    found = {"releases": {}, "stored": [], "anew": []}
    for release in Release.objects.all():
        for name in files.listed(release.folder):
            content = files.path(f"{release.folder}/{name}").read_bytes()
            found["releases"][f"{release.pk}/{name}"] = digest(content)
    trees, runs.TREES = runs.TREES, 5
    for run in Run.objects.all():
        found["stored"].append(_tables(run))
        if run.study:
            runs.perception_job(Work(Job()), run.study_id, **run.settings)
        else:
            runs.forest_job(Work(Job()), run.corpus_id)
        found["anew"].append(_tables(again := Run.objects.first()))
        again.delete()
    runs.TREES = trees
    # So that the next installation writes the tables from its own database.
    for name in files.listed("labs"):
        if "/runs/" in name and name.endswith(".csv"):
            files.remove(f"labs/{name}")
    return found


def undrawn(figure, made_up, *outs):
    """Figures take most of a report's time, and no table depends on them."""
    for out in outs:
        out.touch()


if __name__ == "__main__":
    from kinesphere import startup

    startup.load()
    from analysis.reports import figures

    figures.draw = undrawn
    print(json.dumps(results()))
