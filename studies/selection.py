"""Which of a corpus's clips a study shows."""

from typing import Literal

from pydantic import Field

from corpus.models import Corpus, Segment
from studies.sampling.allocation import Candidate
from studies.sampling.stratified import sample
from studies.validated import Validated


class Selection(Validated):
    # Ids to filter by. An empty list keeps all.
    actors: list[int] = []
    emotions: list[int] = []
    actions: list[int] = []
    per_cell: int | None = Field(
        default=1,
        title="Clips for each actor, emotion and action",
        ge=1,
        le=10_000,
        description="Drawn at random. Leave it empty to take them all.",
    )
    most: int | None = Field(default=None, title="Clips in all, at most", ge=1, le=100_000)
    seed: int = Field(default=0, title="Seed of the draw", ge=0, le=10**9)
    join: int = Field(
        default=1,
        title="Takes joined into one clip, at most",
        ge=1,
        le=10,
        description="Only for actions whose takes are too short to judge alone.",
    )
    # Segments that are set aside, by id.
    roles: dict[int, Literal["practice", "gold", "out"]] = {}


def pick(corpus: Corpus, selection: Selection) -> list[int]:
    """The segments to be rated. Those without an emotion could not be scored."""
    clips = Segment.objects.clips(corpus, videos=True).exclude(emotion=None)
    filters = {
        "recording__actor__in": selection.actors,
        "emotion__in": selection.emotions,
        "action__in": selection.actions,
    }
    clips = clips.filter(**{lookup: ids for lookup, ids in filters.items() if ids})
    rows = clips.order_by("recording__digest", "start")
    candidates = [
        Candidate(pk, tuple(traits))
        for pk, *traits in rows.values_list("pk", "recording__actor", "emotion", "action")
    ]
    return sample(candidates, selection.per_cell, selection.most, selection.seed, selection.roles)
