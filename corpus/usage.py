"""What rests on a corpus's rows. Studies and releases lie above it, so they are reached by name."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import F, ManyToOneRel, Model, Q, QuerySet
from django.utils.module_loading import import_string

from corpus.models import Actor, Corpus, Recording, Segment
from labs.errors import InputError


def references(row: Model) -> Iterator[tuple[QuerySet[Any], str]]:
    """For each foreign key to the row's table: the rows that point at it, and that key's name."""
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            name = relation.field.name
            yield relation.field.model._base_manager.filter(**{name: row}), name


def stimuli_of(segments: QuerySet[Segment]) -> QuerySet[Any]:
    """Those that show any of the segments, alone or joined to others."""
    sequels = apps.get_model("studies", "Sequel").objects.filter(segment__in=segments)
    stimuli = apps.get_model("studies", "Stimulus").objects
    return stimuli.filter(Q(segment__in=segments) | Q(pk__in=sequels.values("stimulus")))


def shown_features(lab: int, key: str) -> list[str]:
    """Where analyses may have kept the features of a stimulus's motion, in any version."""
    latest = import_string("analysis.vectors.FEATURES").version
    return [f"labs/{lab}/shown/{key}-{version}.npy" for version in range(1, latest + 1)]


def refuse_if_studied(segments: QuerySet[Segment], consequence: str) -> None:
    used = stimuli_of(segments).filter(studies__isnull=False)
    if first := used.values_list("studies__title", "segment__recording__source_name").first():
        raise InputError(f"the study '{first[0]}' uses {first[1]}, so {consequence}")


def refuse_mixed_actors(corpus: Corpus) -> None:
    """A joined stimulus goes by the consent of its first segment's actor, so all must be theirs."""
    sequels = apps.get_model("studies", "Sequel").objects.filter(stimulus__corpus=corpus)
    mixed = sequels.exclude(segment__recording__actor=F("stimulus__segment__recording__actor"))
    used = mixed.filter(stimulus__studies__isnull=False)
    if first := used.values_list(
        "stimulus__studies__title", "segment__recording__source_name"
    ).first():
        raise InputError(
            f"the study '{first[0]}' shows {first[1]} joined to other clips: "
            "change the actor of them all at once"
        )


def bind_releases(recordings: QuerySet[Recording], actor: Actor) -> None:
    """Make the releases that may hold these recordings depend on this actor's consent too."""
    releases = apps.get_model("analysis", "Release").objects
    for release in releases.filter(study__stimuli__segment__recording__in=recordings).distinct():
        held = recordings.filter(segments__stimuli__studies=release.study_id)
        if release.actors.filter(recordings__in=held).exists():
            release.actors.add(actor)
