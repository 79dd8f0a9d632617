"""Starting a classifier analysis, and its job."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from django.db import transaction

from analysis import runs
from analysis.classifying.options import checked
from analysis.models import Run
from analysis.models.classifiers import Analysis, Classifier
from analysis.reports.learning import ANALYSES, Options
from analysis.reports.model import made_up_notice
from corpus.models import Corpus, Segment
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work

FEATURES_SHARE = 0.15  # of a job's progress


@transaction.atomic
def start(corpus: Corpus, kind: str, **given: Any) -> Analysis:
    """`given` are fields of `Options`. The same request is not queued twice."""
    options = checked(corpus, kind, given)
    queued = corpus.analyses.filter(kind=kind, options=options, job__state=Job.State.QUEUED)
    if analysis := queued.first():
        return analysis
    analysis = corpus.analyses.create(kind=kind, options=options)
    title = f"{ANALYSES[kind].title} of {corpus}"
    analysis.job = jobs.enqueue(corpus.lab, "learning", title, analysis=analysis.pk)
    analysis.save(update_fields=["job"])
    return analysis


def analysis_job(work: Work, analysis: int) -> None:
    from analysis.classifying.dataset import gather

    asked = Analysis.objects.filter(pk=analysis, run=None).select_related("corpus").first()
    if asked is None:
        return
    kind, options, corpus = ANALYSES[asked.kind], _options(asked.options), asked.corpus
    if options.study and not corpus.studies.filter(pk=options.study).exists():
        raise InputError("Its study has been deleted.")

    def between(start: float, stop: float, done: int, total: int) -> None:
        work.progress(round(1000 * (start + (stop - start) * done / max(total, 1))), 1000)

    sets = kind.feature_sets(options)
    data = gather(corpus, options, sets, lambda *at: between(0, FEATURES_SHARE, *at))
    module = import_module(f"analysis.reports.learning.{kind.module}")
    arguments = data.clips, options, lambda *at: between(FEATURES_SHARE, 1, *at)
    saves = asked.kind == "model"
    recogniser, report = module.train(*arguments) if saves else (None, module.report(*arguments))

    lead = report.sections[0]
    lead.text = "\n\n".join(filter(None, [data.warning, lead.text]))
    report.sections.append(data.section())
    report.made_up = made_up_notice(corpus.synthetic, data.simulated)
    report.summary |= {
        "clips": len(data.clips),
        "groups": len({row.group for row in data.labelled.rows}),
        "grouped_by": data.clips.grouping,
        "labels": options.labels,
        "made_up": report.made_up,
    }
    settings = {
        **{key: value for key, value in asked.options.items() if value not in ({}, [])},
        "group_by": data.clips.grouping,
        "features": ", ".join(f"{name} {version}" for name, version in data.versions),
    }
    run = Run(corpus=corpus, kind=f"learning-{asked.kind}", settings=settings, inputs=data.inputs)
    if recogniser:
        from analysis.learning.saving import save

        run.lab_id = corpus.lab_id
        with files.saving() as draft_of:
            save(recogniser, draft_of(Classifier(run=run).file_name))
    runs.store(run, report)
    with transaction.atomic():
        Analysis.objects.filter(pk=analysis).update(run=run)
        if recogniser:
            classifier = corpus.classifiers.create(
                run=run,
                name=options.name,
                method=options.method,
                feature_sets=data.versions,
                classes=recogniser.classes,
                synthetic=corpus.synthetic,
                simulated=data.simulated,
            )
            used = {row.segment for row in data.labelled.rows}
            owners = Segment.objects.filter(recording__corpus=corpus).values_list("pk", "recording")
            classifier.recordings.set({owner for segment, owner in owners if segment in used})
            classifier.actors.set(classifier.teachers())


def _options(stored: Mapping[str, Any]) -> Options:
    # PostgreSQL keeps an object's keys in an order of its own.
    groups = dict(sorted(stored.get("action_groups", {}).items()))
    return Options(**{**stored, "action_groups": groups})


def remove(analysis: Analysis) -> None:
    """With its report, and with its model and all that the model has labelled."""
    if analysis.job and analysis.job.open:
        raise InputError("Cancel the analysis before you delete it.")
    run = analysis.run
    analysis.delete()
    if run:
        folder = run.file_name()
        run.delete()
        files.remove(folder)
