"""From labels as text to a corpus's actors and terms, on import and when corrected later."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpus import usage
from corpus.labels.values import FIELDS, Labels, clean
from corpus.models import Action, Actor, Consent, Corpus, Emotion, Recording, Scenario, Segment
from labs.codes import new_code
from labs.errors import InputError

TERMS: dict[str, type[Emotion | Action | Scenario]] = {
    "emotion": Emotion,
    "action": Action,
    "scenario": Scenario,
}
_AT_ONCE = 5000  # ids in one query
COLUMNS = {
    "actor": "recording__actor__name",
    **{field: f"{field}__name" for field in TERMS},
    "take": "take",
}


class Vocabulary:
    """Finds a label's row, or makes it. Use it in a transaction: it locks the corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
        self._actors = {actor.name.casefold(): actor for actor in corpus.actors.all()}
        self._terms: dict[tuple[str, str], Emotion | Action | Scenario] = {}

    def actor(self, name: str) -> Actor:
        if name.casefold() not in self._actors:
            # Random, since numbers in the order of import would follow the names' alphabet.
            taken = {actor.code for actor in self._actors.values()}
            code = None
            while code is None or code in taken:
                code = f"A-{new_code(4)}"
            self._actors[name.casefold()] = self._corpus.actors.create(name=name, code=code)
        return self._actors[name.casefold()]

    def term(self, field: str, name: str) -> Emotion | Action | Scenario:
        if (field, name) not in self._terms:
            rows = TERMS[field]._default_manager
            self._terms[field, name] = rows.get_or_create(corpus=self._corpus, name=name)[0]
        return self._terms[field, name]

    def fields(self, labels: Labels) -> dict[str, Any]:
        """A segment's label fields. Those that `labels` lacks are empty."""
        terms = {f: self.term(f, labels[f]) if labels.get(f) else None for f in TERMS}
        return {**terms, "take": labels.get("take", "")}


def labels_of(segment: Segment) -> Labels:
    terms = {field: str(getattr(segment, field) or "") for field in TERMS}
    labels = {"actor": segment.recording.actor.name, **terms, "take": segment.take}
    return {field: value for field, value in labels.items() if value}


class WidensConsent(InputError):
    """Whoever shows it adds how to confirm."""


def check_consent(old: Actor, new: Actor) -> None:
    """Refuse to give what was `old`'s to someone who allows more."""
    if new.consent > old.consent:
        was, will = (
            f"{a.name or 'the unnamed actor'} ({a.get_consent_display()})" for a in (old, new)
        )
        raise WidensConsent(
            f"going from {was} to {will} would widen consent, so nothing was changed: "
            "if that is right, confirm it"
        )


def move(recordings: QuerySet[Recording], actor: Actor) -> None:
    usage.bind_releases(recordings, actor)
    recordings.update(actor=actor)


def prune(corpus: Corpus, labels: Iterable[tuple[str, str]]) -> None:
    """Drop those of these labels that are no longer used and hold nothing but their name."""
    bare: dict[str, QuerySet[Any]] = {
        "actor": corpus.actors.filter(consent=Consent.UNRECORDED),
        "emotion": corpus.emotions.filter(definition=""),
        "action": corpus.actions.filter(prop=""),
        "scenario": corpus.scenarios.filter(text=""),
    }
    labels = set(labels)
    for field, rows in bare.items():
        for row in rows.filter(name__in=[name for kind, name in labels if kind == field]):
            if not any(links.exists() for links, _ in usage.references(row)):
                row.delete()


@dataclass(frozen=True)
class Change:
    """What happened to one clip: for each label that changed, its old and new text."""

    file: str
    labels: dict[str, tuple[str, str]]


@dataclass
class _Row:
    pk: int
    whole: bool
    current: bool
    before: Labels
    after: Labels


@dataclass
class _Plan:
    report: list[Change]
    updates: dict[tuple[str, str], list[int]]  # segments, by a label and its new text
    moves: dict[tuple[str, str], list[int]]  # recordings, by their old and new actor
    replaced: set[tuple[str, str]]


def relabel(
    corpus: Corpus,
    changes: Mapping[Segment, Mapping[str, str]],
    widen_consent: bool = False,
    keep: bool = True,
) -> list[Change]:
    """Set the given labels, an empty one to none, and list the clips that changed.

    The actor belongs to the recording, so it changes for all its segments. A change to a whole
    segment passes to those cut from it, except where they have a label of their own. Without
    `keep`, the answer or the refusal is the same, but nothing changes.
    """
    settings = cache(_settings)
    given = {segment.pk: settings(*raw.items()) for segment, raw in changes.items()}
    recordings = sorted({segment.recording_id for segment in changes})
    # Planned before the lock is taken, which on SQLite is the one that raters need too.
    seen = _stored(corpus, recordings)
    plan = _plan(seen, given)
    if not (plan.moves or (keep and plan.updates)):
        return plan.report
    with transaction.atomic():
        vocabulary = Vocabulary(corpus)
        if keep and (now := _stored(corpus, recordings)) != seen:
            plan = _plan(now, given)
        _move(corpus, vocabulary, plan, widen_consent)
        if keep:
            _update(vocabulary, plan)
            prune(corpus, plan.replaced)
        transaction.set_rollback(not keep)
    return plan.report


def _settings(*raw: tuple[str, str]) -> Labels:
    labels = clean(dict(raw))
    return {field: labels.get(field, "") for field, _ in raw if field in FIELDS}


def _shares(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[at : at + _AT_ONCE] for at in range(0, len(ids), _AT_ONCE))


def _stored(corpus: Corpus, recordings: list[int]) -> list[tuple[Any, ...]]:
    columns = ("recording", "recording__source_name", "pk", "whole", "current", *COLUMNS.values())
    segments = Segment.objects.filter(recording__corpus=corpus).order_by("recording", "start", "pk")
    return [
        row
        for share in _shares(recordings)
        for row in segments.filter(recording__in=share).values_list(*columns)
    ]


def _plan(stored: list[tuple[Any, ...]], given: Mapping[int, Labels]) -> _Plan:
    plan = _Plan([], defaultdict(list), defaultdict(list), set())
    for (recording, file), segments in groupby(stored, itemgetter(0, 1)):
        rows = []
        for _, _, pk, whole, current, *names in segments:
            labels = {field: name or "" for field, name in zip(COLUMNS, names, strict=True)}
            rows.append(_Row(pk, whole, current, labels, dict(labels)))
        _apply(file, rows, given)
        for row in rows:
            differ = {
                f: (old, row.after[f]) for f, old in row.before.items() if old != row.after[f]
            }
            for field, (old, new) in differ.items():
                plan.replaced.add((field, old))
                if field != "actor":
                    plan.updates[field, new].append(row.pk)
                elif row.whole:
                    plan.moves[old, new].append(recording)
            if differ and row.current:
                plan.report.append(Change(file, differ))
    return plan


def _apply(file: str, rows: list[_Row], given: Mapping[int, Labels]) -> None:
    whole = next(row for row in rows if row.whole)
    clips = [row for row in rows if row.current]
    actors = [given[row.pk]["actor"] for row in rows if "actor" in given.get(row.pk, {})]
    if len({actor.casefold() for actor in actors}) > 1:
        raise InputError(f"{file} is one recording, so its clips cannot have different actors")
    for_all = dict(given.get(whole.pk, {}))
    for field in (*TERMS, "take"):
        # A label that every clip has dropped must not come back with the next cut.
        values = {given.get(clip.pk, {}).get(field) for clip in clips}
        shared = all(clip.before[field] == whole.before[field] for clip in clips)
        if shared and len(values) == 1 and (value := values.pop()) is not None:
            for_all.setdefault(field, value)
    for row in rows:
        row.after |= {f: new for f, new in for_all.items() if row.before[f] == whole.before[f]}
        row.after |= given.get(row.pk, {})
        same = not actors or actors[0].casefold() == row.before["actor"].casefold()
        row.after["actor"] = row.before["actor"] if same else actors[0]


def _move(corpus: Corpus, vocabulary: Vocabulary, plan: _Plan, widen_consent: bool) -> None:
    for (old, new), ids in plan.moves.items():
        if not widen_consent:
            check_consent(vocabulary.actor(old), vocabulary.actor(new))
        for share in _shares(ids):
            move(Recording.objects.filter(pk__in=share), vocabulary.actor(new))
    if plan.moves:
        usage.refuse_mixed_actors(corpus)


def _update(vocabulary: Vocabulary, plan: _Plan) -> None:
    for (field, new), ids in plan.updates.items():
        value = vocabulary.fields({field: new})[field]
        for share in _shares(ids):
            Segment.objects.filter(pk__in=share).update(**{field: value})
