"""From labels as text to a corpus's actors and terms, on import and when corrected later."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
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
_COLUMNS = {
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


@transaction.atomic
def relabel(
    corpus: Corpus, changes: Mapping[Segment, Mapping[str, str]], widen_consent: bool = False
) -> list[Change]:
    """Set the given labels, an empty one to none, and list the clips that changed.

    The actor belongs to the recording, so it changes for all its segments. A change to a whole
    segment passes to those cut from it, except where they have a label of their own.
    """
    vocabulary = Vocabulary(corpus)
    given = {segment.pk: _settings(raw) for segment, raw in changes.items()}
    updates: dict[tuple[str, str], list[int]] = defaultdict(list)
    moves: dict[tuple[str, str], list[int]] = defaultdict(list)
    report, replaced = [], set()
    for (recording, file), rows in _rows(corpus, {s.recording_id for s in changes}).items():
        _apply(file, rows, given)
        for row in rows:
            differ = {
                f: (row.before[f], row.after[f]) for f in FIELDS if row.before[f] != row.after[f]
            }
            for field, (old, new) in differ.items():
                replaced.add((field, old))
                if field != "actor":
                    updates[field, new].append(row.pk)
                elif row.whole:
                    moves[old, new].append(recording)
            if differ and row.current:
                report.append(Change(file, differ))
    for (old, new), ids in moves.items():
        if not widen_consent:
            check_consent(vocabulary.actor(old), vocabulary.actor(new))
        for share in _shares(ids):
            move(Recording.objects.filter(pk__in=share), vocabulary.actor(new))
    if moves:
        usage.refuse_mixed_actors(corpus)
    for (field, new), ids in updates.items():
        value = vocabulary.fields({field: new})[field]
        for share in _shares(ids):
            Segment.objects.filter(pk__in=share).update(**{field: value})
    prune(corpus, replaced)
    return report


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


def _settings(raw: Mapping[str, str]) -> Labels:
    labels = clean(raw)
    return {field: labels.get(field, "") for field in FIELDS if field in raw}


def _shares(ids: Iterable[int]) -> Iterable[list[int]]:
    remaining = iter(ids)
    return iter(lambda: list(islice(remaining, _AT_ONCE)), [])


def _rows(corpus: Corpus, recordings: set[int]) -> dict[tuple[int, str], list[_Row]]:
    """The segments of each recording, by its id and name."""
    found = defaultdict(list)
    columns = ("recording", "recording__source_name", "pk", "whole", "current", *_COLUMNS.values())
    for share in _shares(sorted(recordings)):
        segments = Segment.objects.filter(recording__in=share, recording__corpus=corpus)
        for recording, file, pk, whole, current, *names in segments.order_by(
            "recording", "start"
        ).values_list(*columns):
            labels = {field: name or "" for field, name in zip(_COLUMNS, names, strict=True)}
            found[recording, file].append(_Row(pk, whole, current, labels, dict(labels)))
    return found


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
