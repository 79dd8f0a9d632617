"""The actors and terms that a lab sets up before it records. They merge with imported labels."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import ProtectedError, RestrictedError

from corpus.labels.values import clean
from corpus.labels.vocabulary import Vocabulary
from corpus.models import Action, Corpus, Emotion, Scenario
from corpus.models.studio import Instruction
from corpus.studio import starter
from labs.errors import InputError

AnyTerm = Emotion | Action | Scenario
MAX_ACTORS_AT_ONCE = 1000


@transaction.atomic
def add_actors(corpus: Corpus, names: Iterable[str]) -> int:
    """Count those who are new. Empty names are passed over."""
    given = [labels["actor"] for name in names if (labels := clean({"actor": name}))]
    if not 0 < len(given) <= MAX_ACTORS_AT_ONCE:
        raise InputError(f"Give 1 to {MAX_ACTORS_AT_ONCE:,} names, one on each line.")
    vocabulary = Vocabulary(corpus)
    before = corpus.actors.count()
    for name in given:
        vocabulary.actor(name)
    return corpus.actors.count() - before


def text_of(term: AnyTerm) -> str:
    """An emotion's definition, an action's instruction or a scenario's story."""
    if isinstance(term, Action):
        return term.instruction.text if hasattr(term, "instruction") else ""
    return term.definition if isinstance(term, Emotion) else term.text


def describe(term: AnyTerm, text: str, emotion: Emotion | None = None) -> None:
    """Set a term's text, and for a scenario the emotion that it is for."""
    if isinstance(term, Action):
        Instruction.objects.update_or_create(action=term, defaults={"text": text})
    elif isinstance(term, Emotion):
        term.definition = text
        term.save(update_fields=["definition"])
    else:
        term.text, term.emotion = text, emotion
        term.save(update_fields=["text", "emotion"])


@transaction.atomic
def add_term(
    corpus: Corpus, field: str, name: str, text: str = "", emotion: Emotion | None = None
) -> AnyTerm:
    """Add an `emotion`, `action` or `scenario`, or give a text to one that has none."""
    labels = clean({field: name})
    if not labels:
        raise InputError(f"“{name}” stands for an empty label. Give the {field} another name.")
    term = Vocabulary(corpus).term(field, labels[field])
    if text_of(term):
        raise InputError(f"There is already the {field} “{term}”. Edit it, or use another name.")
    describe(term, text, emotion)
    return term


def remove_term(term: AnyTerm) -> None:
    try:
        term.delete()
    except (ProtectedError, RestrictedError):
        raise InputError(f"“{term}” labels clips, so it cannot be removed.") from None


@transaction.atomic
def add_starter_set(corpus: Corpus) -> None:
    """Texts that the lab has written stay as they are."""
    vocabulary = Vocabulary(corpus)

    def offer(field: str, name: str, text: str, emotion: Emotion | None = None) -> AnyTerm:
        term = vocabulary.term(field, name)
        if not text_of(term):
            describe(term, text, emotion)
        return term

    for name, (definition, scenarios) in starter.EMOTIONS.items():
        emotion = offer("emotion", name, definition)
        assert isinstance(emotion, Emotion)
        for title, story in scenarios.items():
            offer("scenario", title, story, emotion)
    known = set(corpus.actions.values_list("name", flat=True))
    for name, (instruction, prop) in starter.ACTIONS.items():
        offer("action", name, instruction)
        if name not in known:
            corpus.actions.filter(name=name).update(prop=prop)
