"""From groups of segments and a style to the rows of their stimuli."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Action, Consent, Corpus, Segment
from corpus.turns import in_turns
from labs.errors import InputError
from labs.working import Work
from studies.avatar.style import Staging, Style
from studies.keys import render_key, staging_key
from studies.models import Sequel, StagedAction, Stimulus

if TYPE_CHECKING:
    from corpus.motion.model import Motion

TURN = 2000  # stimuli planned in one transaction
_CONTENT = ("recording__motion_digest", "recording__rate", "start", "stop")


def _content(segment: Segment) -> tuple[str, float, int, int]:
    return segment.recording.motion_digest, segment.recording.rate, segment.start, segment.stop


def require_consent(segments: Iterable[Segment]) -> None:
    actors = {segment.recording.actor for segment in segments}
    if gone := sorted(actor.code for actor in actors if actor.consent == Consent.WITHDRAWN):
        raise InputError(
            f"Clips of an actor who has withdrawn are not rendered: {', '.join(gone)}."
        )


def action_key(clips: QuerySet[Segment], style: Style, action: Action | None) -> str:
    return staging_key(sorted(clips.values_list(*_CONTENT)), style, action.prop if action else "")


def kept_staging(corpus: int, key: str) -> Staging | None:
    kept = StagedAction.objects.filter(corpus=corpus, key=key).first()
    return Staging(**kept.staging) if kept else None


def _stage(work: Work, corpus: int, picked: list[Segment], style: Style) -> Staging:
    """From all the action's clips, not only those picked, so that studies can share stimuli."""
    action = picked[0].action
    retired = Segment.objects.filter(pk__in=[clip.pk for clip in picked if not clip.current])
    clips = Segment.objects.clips(corpus).filter(action=action) | retired
    key = action_key(clips, style, action)
    if kept := kept_staging(corpus, key):
        return kept

    from studies.avatar.staging import stage_action

    def motions() -> Iterator["Motion"]:
        for clip in clips.select_related("recording__corpus").order_by("pk"):
            work.progress(0, 0)
            yield clip.motion()

    try:
        staging = stage_action(motions(), style, action.prop if action else "")
    except InputError as error:
        raise InputError(f"{action or 'Clips without an action'}: {error}") from error
    StagedAction.objects.get_or_create(
        corpus_id=corpus, key=key, defaults={"staging": asdict(staging)}
    )
    return staging


def _load(corpus: int, groups: Sequence[Sequence[int]]) -> list[list[Segment]]:
    wanted = {pk for group in groups for pk in group}
    # By id alone: given the corpus too, SQLite tries each id on each of its recordings.
    rows = Segment.objects.select_related("recording__actor", "action")
    found = rows.defer("recording__notes", "recording__oriented").in_bulk(wanted)
    if sum(clip.recording.corpus_id == corpus for clip in found.values()) < len(wanted):
        raise InputError("Some of these clips are no longer in the corpus.")
    require_consent(found.values())
    loaded = [[found[pk] for pk in group] for group in groups]
    for first, *further in loaded:
        if further and not all(clip.recording.motion_digest for clip in (first, *further)):
            raise InputError("An uploaded video cannot be joined to another clip.")
        if any(clip.action_id != first.action_id for clip in further):
            raise InputError("Only clips of one action can be joined.")
    return loaded


def plan_stimuli(
    work: Work, corpus: int, groups: Sequence[Sequence[int]], style: Style
) -> list[Stimulus]:
    """One stimulus for each group of segment ids, in order, which may be rendered already.

    A group of several is joined. An uploaded video is its own stimulus, whatever the style.
    """
    loaded = _load(corpus, groups)
    drawn = [group for group in loaded if group[0].recording.motion_digest]
    by_action: dict[int | None, list[Segment]] = defaultdict(list)
    for group in drawn:
        by_action[group[0].action_id] += group
    stagings = {pk: _stage(work, corpus, clips, style) for pk, clips in by_action.items()}
    looks = {pk: {"style": asdict(style), "staging": asdict(s)} for pk, s in stagings.items()}

    def identity(group: list[Segment]) -> tuple[int, str]:
        first = group[0]
        if not first.recording.motion_digest:
            return first.pk, ""
        content = [_content(clip) for clip in group]
        return first.pk, render_key(content, style, stagings[first.action_id])

    return [
        stimulus
        for share in in_turns(loaded, TURN)
        for stimulus in _store(corpus, share, list(map(identity, share)), looks)
    ]


@transaction.atomic
def _store(
    corpus: int,
    groups: Sequence[list[Segment]],
    identities: list[tuple[int, str]],
    looks: dict[int | None, dict[str, Any]],
) -> list[Stimulus]:
    # With the corpus locked, two batches that meet find each other's rows.
    owner = Corpus.objects.select_for_update(no_key=True).get(pk=corpus)
    rows = Stimulus.objects.filter(segment__in=[pk for pk, _ in identities])
    known = {
        (row.segment_id, "" if row.kind == Stimulus.Kind.UPLOADED else row.key): row
        for row in rows.exclude(kind=Stimulus.Kind.CATCH)
    }
    for row in known.values():
        row.corpus = owner  # or each would fetch it for its file's name
    new, sequels = [], []
    for (pk, key), (first, *further) in zip(identities, groups, strict=True):
        if (pk, key) in known:
            continue
        if not key:
            raise InputError("An uploaded video can be shown only as a whole.")
        row = known[pk, key] = Stimulus(
            corpus=owner, segment=first, key=key, **looks[first.action_id]
        )
        new.append(row)
        sequels += [
            Sequel(stimulus=row, segment=clip, position=position)
            for position, clip in enumerate(further, 1)
        ]
    Stimulus.objects.bulk_create(new, batch_size=1000)
    Sequel.objects.bulk_create(sequels, batch_size=1000)
    return [known[each] for each in identities]
