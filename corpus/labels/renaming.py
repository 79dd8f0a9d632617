"""Renaming a label throughout a corpus, or merging it into another."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from corpus import usage
from corpus.labels.values import clean
from corpus.labels.vocabulary import TERMS, Vocabulary, check_consent, move
from corpus.models import Action, Actor, Consent, Corpus, Emotion, Scenario, Segment
from labs.errors import InputError

Named = Actor | Emotion | Action | Scenario

_DESCRIPTIONS = {"emotion": "definition", "action": "prop", "scenario": "text"}


def named(corpus: Corpus, field: str) -> list[Named]:
    model = Actor if field == "actor" else TERMS[field]
    return list(model._default_manager.filter(corpus=corpus))


@transaction.atomic
def rename(corpus: Corpus, field: str, pk: int, name: str, widen_consent: bool = False) -> bool:
    """Give the label a new name. If another has that name, they merge: then this is True."""
    Vocabulary(corpus)  # an import must not add the name meanwhile
    rows = named(corpus, field)
    old = next((row for row in rows if row.pk == pk), None)
    name = clean({field: name}).get(field, "")
    if old is None:
        raise InputError(f"that {field} no longer exists")
    if not name:
        raise InputError(f"the {field} needs a name")
    if isinstance(old, Emotion) and name != old.name:
        # A study's scales carry the old name, and its answers are scored against that.
        usage.refuse_if_studied(
            Segment.objects.filter(emotion=old), f"the emotion '{old}' must keep its name"
        )
    other = next((r for r in rows if r != old and r.name.casefold() == name.casefold()), None)
    if other is None:
        old.name = name
        old.save(update_fields=["name"])
    else:
        _merge(field, old, other, widen_consent)
    return other is not None


def _merge(field: str, old: Named, other: Named, widen_consent: bool) -> None:
    if isinstance(old, Actor) and isinstance(other, Actor):
        if old.consent == Consent.WITHDRAWN and other.consent != Consent.WITHDRAWN:
            raise InputError(
                f"{old.name or 'the unnamed actor'} has withdrawn, and a merge would lose that: "
                "first record the same consent for both"
            )
        if not widen_consent:
            check_consent(old, other)
        move(old.recordings.all(), other)
    elif not getattr(other, _DESCRIPTIONS[field]):
        setattr(other, _DESCRIPTIONS[field], getattr(old, _DESCRIPTIONS[field]))
        other.save()
    try:
        for rows, key in usage.references(old):
            if rows.model._meta.auto_created:
                _drop_doubles(rows, key, other)
            with transaction.atomic():
                rows.update(**{key: other})
    except IntegrityError:
        kind = rows.model._meta.verbose_name
        raise InputError(f"both have a {kind}, and only one can stay: remove the other") from None
    old.delete()


def _drop_doubles(links: QuerySet[Any], key: str, other: Named) -> None:
    """Of a many-to-many table's links, those whose owner is linked to `other` as well."""
    (owner,) = (f.name for f in links.model._meta.fields if f.is_relation and f.name != key)
    both = links.model._base_manager.filter(**{key: other}).values(owner)
    links.filter(**{f"{owner}__in": both}).delete()
