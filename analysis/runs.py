"""Analyses as jobs: what each reads, whether a stored run still holds, and storing a new one."""

import hashlib
import json
from importlib.metadata import version
from typing import Any

from django.db.models import QuerySet

from analysis.models import Run
from analysis.reports import building
from analysis.reports.model import Report, made_up_notice
from analysis.vectors import FEATURES, feature_table
from corpus.models import Corpus, Segment
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work
from studies.design import Design
from studies.models import Study, Trial
from studies.ratings import ratings_of

TREES, SEED = 500, 0
FOREST = {"features": FEATURES.name, "version": FEATURES.version, "trees": TREES, "seed": SEED}


def digest_of(rows: object) -> str:
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def _scored_ratings(study: Study, simulated: bool) -> QuerySet[Trial]:
    return ratings_of(study, simulated).exclude(stimulus__segment__emotion=None)


def perception_inputs(study: Study, simulated: bool) -> str:
    ratings = _scored_ratings(study, simulated)
    return digest_of(list(ratings.values_list("pk", "stimulus__segment__emotion__name")))


def _labelled_clips(corpus: Corpus) -> list[tuple[Any, ...]]:
    """In an order that their content decides, so that a forest repeats on any installation."""
    clips = (
        Segment.objects.clips(corpus).exclude(emotion=None).order_by("recording__digest", "start")
    )
    actor = ("recording__actor__code", "recording__actor__name")
    return list(clips.values_list("pk", "emotion__name", "action__name", *actor))


def forest_inputs(corpus: Corpus) -> str:
    return digest_of([row[:-1] for row in _labelled_clips(corpus)])


def latest_perception(study: Study, simulated: bool) -> Run | None:
    return study.runs.filter(kind="perception", settings__simulated=simulated).first()


def latest_forest(corpus: Corpus) -> Run | None:
    return corpus.runs.filter(kind="forest").first()


def is_current(run: Run | None) -> bool:
    if run is None or run.code_version != version("kinesphere"):
        return False
    if run.study:
        return run.inputs == perception_inputs(run.study, run.settings["simulated"])
    assert run.corpus
    return run.settings == FOREST and run.inputs == forest_inputs(run.corpus)


def is_stale(run: Run) -> bool | None:
    """Whether its data or the code have changed since. None for a kind that cannot tell."""
    return not is_current(run) if run.kind in ("perception", "forest") else None


def update_results(study: Study, simulated: bool) -> list[Job]:
    """Start the analyses whose stored runs are missing or stale."""
    corpus, started = study.corpus, []
    stale = not is_current(latest_perception(study, simulated))
    if stale and _scored_ratings(study, simulated).exists():
        params = {"study": study.pk, "simulated": simulated}
        started.append(jobs.enqueue(corpus.lab, "perception", f"Analyse {study}", **params))
    if not is_current(latest_forest(corpus)):
        title = f"Train a forest on {corpus}"
        started.append(jobs.enqueue(corpus.lab, "forest", title, corpus=corpus.pk))
    return started


def store(run: Run, report: Report) -> Run:
    """Save a new run, which has its corpus or lab, kind, settings and inputs, with its report."""
    from analysis.reports.figures import draw

    if run.corpus:
        run.lab_id = run.corpus.lab_id
    run.title, run.code_version = report.title, version("kinesphere")
    report.provenance |= {**run.settings, "inputs": run.inputs, "kinesphere": run.code_version}
    with files.saving() as draft_of:
        for figure in report.figures:
            draw(figure, report.made_up, draft_of(run.file_name(f"{figure.name}.svg")))
    run.report = report.dump()
    run.summary = run.report["summary"]
    run.save()
    return run


def stored_file(run: Run, name: str) -> str | None:
    """The stored name of one of a run's files, if it has such a file.

    Only the pictures of its page are drawn with the run. The rest is written when first wanted.
    """
    report = Report.load(run.report)
    if name not in building.file_names(report):
        return None
    if not files.path(run.file_name(name)).exists():
        with files.saving() as draft_of:
            out = draft_of(run.file_name(name))
            building.write_file(report, name, out, files.path(run.file_name()))
    return run.file_name(name)


def perception_job(work: Work, study: int, simulated: bool) -> None:
    from analysis.reports.perception import perception_report
    from analysis.tables import ratings_frame

    found = Study.objects.get(pk=study)
    design = Design.load(found.design)
    # Taken first: a rating that arrives in between then marks the run stale, not complete.
    inputs = perception_inputs(found, simulated)
    ratings = ratings_frame(_scored_ratings(found, simulated), design)
    if ratings.empty:
        raise InputError("There are no ratings to analyse yet.")
    report = perception_report(ratings, design, made_up_notice(found.corpus.synthetic, simulated))
    settings = {"simulated": simulated}
    run = Run(corpus=found.corpus, study=found, kind="perception", settings=settings, inputs=inputs)
    store(run, report)


def forest_job(work: Work, corpus: int) -> None:
    from analysis.learning.forest import score_forest
    from analysis.reports.forest import forest_report

    found = Corpus.objects.get(pk=corpus)
    inputs, clips = forest_inputs(found), _labelled_clips(found)
    by_actor = [(pk, emotion, code) for pk, emotion, _, code, name in clips if name]
    by_action = [(pk, emotion, action) for pk, emotion, action, _, _ in clips if action]
    several_actors = len({row[2] for row in by_actor}) > 1
    group, rows = ("actor", by_actor) if several_actors else ("action", by_action)
    if len({row[2] for row in rows}) < 2:
        raise InputError("A forest needs emotion labels on the clips of two or more actors.")
    segments, emotions, groups = map(list, zip(*rows, strict=True))
    table = feature_table(segments, work.progress)
    score = score_forest(table, emotions, groups, trees=TREES, seed=SEED, progress=work.progress)
    report = forest_report(score, emotions, group, made_up_notice(found.synthetic, False))
    store(Run(corpus=found, kind="forest", settings=FOREST, inputs=inputs), report)
