"""A study from its draft to its close."""

from django.db import transaction
from django.utils import timezone

from corpus.models import Corpus, Segment
from labs import jobs
from labs.errors import InputError
from studies.design import Design
from studies.items import recipe
from studies.models import Pool, Study
from studies.readiness import obstacles
from studies.running import places, quality
from studies.selection import Selection, pick

OPEN_LINK = "Open link"


def emotions_of(corpus: Corpus) -> list[str]:
    """Those that some clip shows."""
    shown = corpus.emotions.filter(segments__in=Segment.objects.clips(corpus, videos=True))
    if names := list(shown.distinct().values_list("name", flat=True)):
        return names
    raise InputError("No clip of this corpus has an emotion label yet.")


@transaction.atomic
def create_study(corpus: Corpus, title: str, design: Design, selection: Selection) -> Study:
    """A draft with an open link. Its stimuli start rendering."""
    study = corpus.studies.create(title=title, design=design.dump(), selection=selection.dump())
    study.pools.create(name=OPEN_LINK)
    prepare(study)
    return study


def clone(study: Study) -> Study:
    """The same design and choice of clips, without pools or raters."""
    title = f"{study.title[:190]} (copy)"
    return create_study(study.corpus, title, study.plan, Selection.load(study.selection))


def _locked(pk: int) -> Study:
    """A full lock would deadlock with an arrival, whose new row refers to the study."""
    return Study.objects.select_for_update(no_key=True).get(pk=pk)


def _locked_draft(study: Study) -> Study:
    draft = _locked(study.pk)
    if draft.state != Study.State.DRAFT:
        raise InputError("A launched study is frozen, and kept with its ratings. Clone it instead.")
    return draft


def _forget_pilots(draft: Study) -> None:
    """Only simulated raters can have taken a draft."""
    for pool in draft.pools.filter(simulated=True):
        places.lock_whole(pool)
        pool.participants.all().delete()
        pool.delete()


@transaction.atomic
def prepare(study: Study) -> None:
    """Draw the clips from the corpus as it is now, and render what is missing."""
    _forget_pilots(_locked_draft(study))
    if not pick(study.corpus, Selection.load(study.selection)):
        raise InputError("No clip with an emotion label fits this choice.")
    if study.job:
        jobs.cancel(study.job.chain)
    title = f"Render stimuli for {study}"
    study.job = jobs.enqueue(study.corpus.lab, "items", title, study=study.pk, recipe=recipe(study))
    study.save(update_fields=["job"])


@transaction.atomic
def revise(
    study: Study, design: Design | None = None, selection: Selection | None = None, title: str = ""
) -> None:
    """Change a draft. A pilot's answers do not outlive the design that they were given to."""
    draft = _locked_draft(study)
    _forget_pilots(draft)
    before = recipe(draft)
    draft.plan = design or draft.plan
    draft.design, draft.title = draft.plan.dump(), title or draft.title
    draft.selection = selection.dump() if selection else draft.selection
    draft.save()
    if recipe(draft) != before:
        prepare(draft)


@transaction.atomic
def launch(study: Study) -> None:
    """Freeze the design and open the pools' links."""
    draft = _locked_draft(study)
    if found := obstacles(draft):
        raise InputError(" ".join(found))
    study.state, study.launched_at = Study.State.RUNNING, timezone.now()
    study.save(update_fields=["state", "launched_at"])
    for pool in draft.pools.filter(simulated=False):
        places.open_quotas(pool)


@transaction.atomic
def add_pool(pool: Pool) -> Pool:
    """Save a new pool. It rates every clip to the full target, beside the others (Fourati 8.7)."""
    study = pool.study = _locked(pool.study_id)
    if study.pools.filter(name__iexact=pool.name).exists():
        raise InputError(f"There is a pool named {pool.name} already.")
    pool.save()
    if pool.simulated or study.state != Study.State.DRAFT:
        places.open_quotas(pool)
    return pool


@transaction.atomic
def pilot_pool(study: Study) -> Pool:
    """The pool of simulated raters, which a draft may have too."""
    study = _locked(study.pk)
    if study.state == Study.State.DRAFT and (found := obstacles(study)):
        raise InputError(" ".join(found))
    known = study.pools.filter(simulated=True).first()
    return known or add_pool(Pool(study=study, name="Simulated raters", simulated=True))


@transaction.atomic
def remove_pool(pool: Pool) -> None:
    places.lock(pool)
    if pool.participants.exists():
        raise InputError("A pool that has participants is kept.")
    pool.delete()


def set_state(study: Study, state: Study.State) -> None:
    """Pause, resume or close. Only entry closes: those who have begun can finish."""
    assert state != Study.State.DRAFT
    launched = Study.objects.filter(pk=study.pk).exclude(state=Study.State.DRAFT)
    if launched.update(state=state) and state == Study.State.CLOSED:
        quality.compare_with_crowd(study)
