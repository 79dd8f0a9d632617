"""From labels as text to a corpus's actors and terms."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from corpus.labels.values import Labels, clean
from corpus.models import Action, Actor, Corpus, Emotion, Scenario, Segment

_TERMS: dict[str, type[Emotion | Action | Scenario]] = {
    "emotion": Emotion,
    "action": Action,
    "scenario": Scenario,
}
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"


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
                code = "A-" + "".join(secrets.choice(_CODE_LETTERS) for _ in range(4))
            self._actors[name.casefold()] = self._corpus.actors.create(name=name, code=code)
        return self._actors[name.casefold()]

    def term(self, field: str, name: str) -> Emotion | Action | Scenario:
        if (field, name) not in self._terms:
            rows = _TERMS[field]._default_manager
            self._terms[field, name] = rows.get_or_create(corpus=self._corpus, name=name)[0]
        return self._terms[field, name]

    def fields(self, labels: Labels) -> dict[str, Any]:
        """A segment's label fields. Those that `labels` lacks are empty."""
        terms = {f: self.term(f, labels[f]) if labels.get(f) else None for f in _TERMS}
        return {**terms, "take": labels.get("take", "")}


def labels_of(segment: Segment) -> Labels:
    terms = {field: str(getattr(segment, field) or "") for field in _TERMS}
    labels = {"actor": segment.recording.actor.name, **terms, "take": segment.take}
    return {field: value for field, value in labels.items() if value}


@transaction.atomic
def relabel(corpus: Corpus, changes: Mapping[Segment, Mapping[str, str]]) -> int:
    """Set the given labels, an empty one to none, and count the segments that changed.

    The actor belongs to the recording, so it changes for all its segments.
    """
    vocabulary = Vocabulary(corpus)
    changed = 0
    for segment, raw in changes.items():
        before = labels_of(segment)
        labels = clean({**before, **raw})
        actor = vocabulary.actor(labels.get("actor", ""))
        if actor != segment.recording.actor:
            segment.recording.actor = actor
            segment.recording.save(update_fields=["actor"])
        for field, value in vocabulary.fields(labels).items():
            setattr(segment, field, value)
        if labels_of(segment) != before:
            segment.save()
            changed += 1
    return changed
