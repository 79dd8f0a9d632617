"""Analyses as jobs: what each reads, whether a stored run still holds, and storing a new one."""

import hashlib
import json
from importlib.metadata import version

from django.db.models import Exists, OuterRef

from analysis.classifying.labelled import labelled_clips
from analysis.erasing import erase_runs
from analysis.models import Run
from analysis.reports import building
from analysis.reports.model import Report, made_up_notice, slug
from analysis.reports.procedure import procedure
from analysis.vectors import FEATURES, feature_table
from corpus.models import Corpus, Segment
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work
from studies.models import Study
from studies.ratings import ratings_of

TREES, SEED = 500, 0
FOREST = {"features": FEATURES.name, "version": FEATURES.version, "trees": TREES, "seed": SEED}


def digest_of(rows: object) -> str:
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def perception_inputs(study: Study, simulated: bool) -> str:
    """A finished rater's answers never change, so the raters and the clips stand for them all."""
    ratings = ratings_of(study, simulated, with_excluded=True)
    raters = study.participants.filter(Exists(ratings.filter(participant=OuterRef("pk"))))
    clips = study.stimuli.filter(Exists(ratings.filter(stimulus=OuterRef("pk"))))
    labels = (f"segment__{x}" for x in ("emotion__name", "action__name", "recording__actor__code"))
    rows = raters.values_list("pk", "exclusion"), clips.values_list("pk", *labels).distinct()
    return digest_of([list(each.order_by("pk")) for each in rows])


def forest_inputs(corpus: Corpus) -> str:
    labels = ("emotion__name", "action__name", "scenario__name", "take", "recording__actor__code")
    return digest_of(list(Segment.objects.clips(corpus).order_by("pk").values_list("pk", *labels)))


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


def update_results(
    study: Study,
    simulated: bool,
    reference: str | None = None,
    merge: list[list[str]] | None = None,
) -> list[Job]:
    """Start the analyses whose stored runs are missing or stale.

    The report keeps its last `reference` emotion and emotions to `merge`, unless they are given.
    """
    corpus, started, last = study.corpus, [], latest_perception(study, simulated)
    before = last.settings if last else {"simulated": simulated, "reference": "", "merge": []}
    given = {"reference": reference, "merge": merge}
    settings = before | {name: value for name, value in given.items() if value is not None}
    if (settings != before or not is_current(last)) and ratings_of(study, simulated).exists():
        title = f"Analyse {study}"
        started.append(jobs.enqueue(corpus.lab, "perception", title, study=study.pk, **settings))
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
    # PostgreSQL's JSON has no -0.0, and a table must read the same from either database.
    run.report = json.loads(json.dumps(report.dump()), parse_float=lambda text: float(text) + 0.0)
    run.summary = run.report["summary"]
    run.save()
    return run


def stored_file(run: Run, name: str) -> str | None:
    """The stored name of one of a run's files, if it has such a file.

    Only the pictures of its page are drawn with the run. The rest is written when first wanted.
    """
    # A page asks for all its pictures at once, and a large report takes a while to load.
    if name == f"{slug(name.removesuffix('.svg'))}.svg" and files.exists(run.file_name(name)):
        return run.file_name(name)
    report = Report.load(run.report)
    if name not in building.file_names(report):
        return None
    if not files.exists(run.file_name(name)):
        with files.saving() as draft_of:
            out = draft_of(run.file_name(name))
            building.write_file(report, name, out, files.path(run.file_name()))
    return run.file_name(name)


def perception_job(
    work: Work, study: int, simulated: bool, reference: str, merge: list[list[str]]
) -> None:
    from analysis import tables
    from analysis.reports.perception import Basis, perception_report

    found = Study.objects.get(pk=study)
    # Taken first: a rating that arrives in between then marks the run stale, not complete.
    design, inputs = found.plan, perception_inputs(found, simulated)
    everyone = ratings_of(found, simulated, with_excluded=True)
    frame = tables.ratings_frame(everyone, design, texts=True)
    excluded = set(
        everyone.exclude(participant__exclusion="").values_list("participant", flat=True)
    )
    unnamed = found.corpus.actors.filter(name="").values_list("code", flat=True)
    frame["actor"] = frame["actor"].mask(frame["actor"].isin(list(unnamed)))
    ratings = tables.as_ratings(frame, design)
    valid = ratings.where(~frame["rater"].isin(excluded))
    features = tables.shown_features(valid.frame["clip"].unique().tolist(), work.progress)
    basis = Basis(
        valid,
        with_excluded=ratings,
        raters=tables.demographics_frame(ratings_of(found, simulated), design),
        features=features,
        playable=True,
        procedure=procedure(design, len(excluded), frame["pool"].nunique(), features is not None),
        reference=reference,
        merge=merge,
        seed=SEED,
    )
    made_up = made_up_notice(found.corpus.synthetic, simulated)
    report = perception_report(basis, f"Perception report: {found}", made_up, work.progress)
    settings = {"simulated": simulated, "reference": reference, "merge": merge}
    run = Run(corpus=found.corpus, study=found, kind="perception", settings=settings, inputs=inputs)
    store(run, report)
    if found.participants.filter(state="withdrawn", pk__in=set(frame["rater"].tolist())).exists():
        erase_runs(found.runs.filter(pk=run.pk))
        raise InputError("A rater withdrew while the report was being made. Run it again.")


def forest_job(work: Work, corpus: int) -> None:
    from analysis.learning.forest import score_forest
    from analysis.reports.forest import forest_report

    found = Corpus.objects.get(pk=corpus)
    inputs, clips = forest_inputs(found), labelled_clips(found)
    segments, emotions, groups, *_ = map(list, zip(*clips.rows, strict=True))
    table = feature_table(segments, work.progress)
    score = score_forest(table, emotions, groups, trees=TREES, seed=SEED, progress=work.progress)
    report = forest_report(score, emotions, clips.grouping, made_up_notice(found.synthetic, False))
    store(Run(corpus=found, kind="forest", settings=FOREST, inputs=inputs), report)
