"""What rests on a corpus's rows. Studies and releases lie above it, so they are reached by name."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import ManyToOneRel, Model, QuerySet

from corpus.models import Actor, Recording, Segment
from labs.errors import InputError


def references(row: Model) -> Iterator[tuple[QuerySet[Any], str]]:
    """For each foreign key to the row's table: the rows that point at it, and that key's name."""
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            name = relation.field.name
            yield relation.field.model._base_manager.filter(**{name: row}), name


def stimuli_of(segments: QuerySet[Segment]) -> QuerySet[Any]:
    stimuli: QuerySet[Any] = apps.get_model("studies", "Stimulus").objects
    return stimuli.filter(segment__in=segments)


def refuse_if_studied(segments: QuerySet[Segment], consequence: str) -> None:
    used = stimuli_of(segments).filter(studies__isnull=False)
    if first := used.values_list("studies__title", "segment__recording__source_name").first():
        raise InputError(f"the study '{first[0]}' uses {first[1]}, so {consequence}")


def bind_releases(recordings: QuerySet[Recording], actor: Actor) -> None:
    """Make the releases that may hold these recordings depend on this actor's consent too."""
    releases = apps.get_model("analysis", "Release").objects
    for release in releases.filter(study__stimuli__segment__recording__in=recordings).distinct():
        held = recordings.filter(segments__stimuli__studies=release.study_id)
        if release.actors.filter(recordings__in=held).exists():
            release.actors.add(actor)
