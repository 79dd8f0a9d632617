"""A draft's items: its clips in each condition, its blocks and its catch clips, all rendered."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any

from django.db import transaction

from corpus.models import Segment
from labs import files, jobs
from labs.errors import InputError
from labs.working import Work
from studies.avatar.style import Style
from studies.design import Design
from studies.design.conditions import Condition, crossed, styled
from studies.languages import words
from studies.models import Item, Role, Stimulus, Study
from studies.questions.columns import Answers
from studies.sampling.allocation import Candidate
from studies.sampling.blocks import blocks_of
from studies.selection import Selection, pick
from studies.stimuli import plan_stimuli, render_part, render_parts, with_further_trials
from studies.stimuli.joining import MOST_TRIALS
from studies.stimuli.locking import holding

MAX_ITEMS = 200_000


def _catches(design: Design) -> list[tuple[str, Answers]]:
    """Each catch clip's instruction, and the answers that obey it."""
    random, language = Random(0), words(design.language)
    possible = (
        found
        for _ in range(design.catch_clips)
        for question in design.questions
        if (found := question.instruction(language, random))
    )
    return list(possible)[: design.catch_clips]


def recipe(study: Study) -> str:
    """A digest of what the items depend on: they are made anew when it changes."""
    design = study.plan
    blocks = design.clips_per_rater if design.allocation == "blocks" else None
    parts = [study.selection, design.style, study.design["factors"], blocks, _catches(design)]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _cells(design: Design) -> Iterator[tuple[int, int, Condition]]:
    """Each condition, with the number of its group and its own number within that."""
    for group, between in enumerate(crossed([f for f in design.factors if not f.within])):
        for turn, within in enumerate(crossed([f for f in design.factors if f.within])):
            yield group, turn, between | within


def _places(study: Study, selection: Selection, rated: list[int]) -> dict[int, tuple[int, int]]:
    """Each clip's block and its place in it."""
    if study.plan.allocation != "blocks":
        return {}
    rows = Segment.objects.filter(pk__in=rated).order_by("pk")
    traits = rows.values_list("pk", "recording__actor", "emotion", "action")
    candidates = [Candidate(pk, tuple(rest)) for pk, *rest in traits]
    blocks = blocks_of(candidates, study.plan.clips_per_rater, selection.seed)
    return {pk: (n, place) for n, block in enumerate(blocks) for place, pk in enumerate(block)}


def _takes(corpus: int, clips: list[int], selection: Selection) -> list[list[int]]:
    """The takes that each clip joins. None is in two clips, or was left out.

    Where too few are free, a clip's own come round again, so that its length tells nothing.
    """
    used, joined = {*clips, *selection.roles}, []
    for first, *further in with_further_trials(corpus, clips, MOST_TRIALS):
        size = min(selection.join, 1 + len(further))
        own = [first, *dict.fromkeys(take for take in further if take not in used)][:size]
        used.update(own)
        joined.append(list(islice(cycle(own), size)))
    return joined


def _extras(corpus: int, selection: Selection) -> dict[int, str]:
    """The practice and gold clips, with their roles."""
    wanted = [pk for pk, role in selection.roles.items() if role != "out"]
    present = Segment.objects.clips(corpus, videos=True).filter(pk__in=wanted).order_by("pk")
    return {pk: selection.roles[pk] for pk in present.values_list("pk", flat=True)}


def _plan_items(work: Work, draft: Study) -> tuple[list[Item], list[jobs.Part]]:
    """Unsaved items, and the work of rendering their catch clips."""
    design, selection, corpus = draft.plan, Selection.load(draft.selection), draft.corpus_id
    rated, extras = pick(draft.corpus, selection), _extras(corpus, selection)
    if not rated:
        raise InputError("No clip with an emotion label fits this choice.")
    if len(rated) * design.groups * design.turns > MAX_ITEMS:
        raise InputError(f"Clips times conditions may come to {MAX_ITEMS:,} at most.")
    takes, places = _takes(corpus, [*rated, *extras], selection), _places(draft, selection, rated)
    turns, title = design.turns, words(design.language)["catch_title"]
    items, parts = [], []
    for group, turn, condition in _cells(design):
        stimuli = plan_stimuli(work, corpus, takes, styled(Style(**design.style), condition))
        item = partial(Item, study=draft, group=group, condition=condition)
        for stimulus in stimuli[: len(rated)]:
            # A Latin square: each block comes in as many versions as there are turns.
            block, place = places.get(stimulus.segment_id, (0, turn))
            items.append(item(stimulus=stimulus, block=block * turns + (turn - place) % turns))
        # Everyone gets these, so each is in one condition only.
        for stimulus in stimuli[len(rated) :][turn::turns]:
            items.append(item(stimulus=stimulus, role=extras[stimulus.segment_id]))
        for number, (text, expected) in list(enumerate(_catches(design)))[turn::turns]:
            catch, part = _plan_catch(stimuli[-1 - number % len(stimuli)], number, title, text)
            items.append(item(stimulus=catch, role=Role.CATCH, expected=expected))
            parts += part
    return items, parts


def prepare_items(work: Work, study: int, recipe: str) -> list[jobs.Part]:
    """`recipe` only tells one request from the next: the job works from the study as it stands."""
    current = Study.objects.filter(pk=study, job=work.job, state=Study.State.DRAFT)
    draft = current.first()
    if draft is None:
        return []
    items, catches = _plan_items(work, draft)
    with transaction.atomic():
        if not current.select_for_update().exists():
            return []
        draft.items.all().delete()
        Item.objects.bulk_create(items, batch_size=1000)
    return render_parts(item.stimulus for item in items) + catches


def _plan_catch(
    base: Stimulus, number: int, title: str, text: str
) -> tuple[Stimulus, list[jobs.Part]]:
    key = hashlib.sha256(json.dumps([base.key, number, title, text]).encode()).hexdigest()
    like_base: dict[str, Any] = {"style": base.style, "staging": base.staging}
    catch, _ = Stimulus.objects.get_or_create(
        corpus_id=base.corpus_id,
        segment_id=base.segment_id,
        key=key,
        defaults={"kind": Stimulus.Kind.CATCH, **like_base},
    )
    params = {"stimulus": catch.pk, "base": base.pk, "title": title, "text": text}
    return catch, [jobs.Part("render-catch", params, 1)] if catch.duration is None else []


def render_catch_part(work: Work, stimulus: int, base: int, title: str, text: str) -> None:
    from corpus.video import probe
    from studies.avatar.catch import render_catch

    render_part(work, [base])
    catch = Stimulus.objects.get(pk=stimulus)
    with holding(catch.key):
        if not files.exists(catch.file_name):
            source = files.path(Stimulus.objects.get(pk=base).file_name)
            with files.saving() as draft_of:
                render_catch(source, title, text, draft_of(catch.file_name))
    file = files.path(catch.file_name)
    catch.duration, catch.size = probe(file).duration, file.stat().st_size
    catch.save(update_fields=["duration", "size"])
