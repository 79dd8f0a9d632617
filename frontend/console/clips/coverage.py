"""Which actor has been recorded in which emotion and action, and where the holes are."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from corpus.models import Consent, Corpus, Segment
from frontend.console.clips.selection import NONE, vocabulary_of
from frontend.lookup import found

CELLS = 4000  # on one page

Label = tuple[int | None, str]


@dataclass(frozen=True)
class Grid:
    """One action. A row is an actor's name and, for each emotion, a count and its filter."""

    action: str
    holes: int
    rows: list[tuple[str, list[tuple[int, str]]]]


def coverage(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    clips = Segment.objects.clips(corpus, videos=True)
    grouped = clips.values_list("recording__actor", "emotion", "action").annotate(Count("pk"))
    counts = {row[:3]: row[3] for row in grouped}
    names = vocabulary_of(corpus)
    used = [{key[axis] for key in counts} for axis in range(3)]
    actors = [
        (actor.pk, actor.name or "(not named)")
        for actor in corpus.actors.exclude(consent=Consent.WITHDRAWN)
        if actor.name or actor.pk in used[0]
    ]

    def axis(field: str, present: set[int | None]) -> list[Label]:
        return [*names[field].items(), *([(None, f"(no {field})")] if None in present else [])]

    emotions, actions = axis("emotion", used[1]), axis("action", used[2])

    def grid(action: int | None, title: str) -> Grid:
        def cell(actor: int, emotion: int | None) -> tuple[int, str]:
            query = f"actor={actor}&emotion={emotion or NONE}&action={action or NONE}"
            return counts.get((actor, emotion, action), 0), query

        rows = [(name, [cell(actor, emotion) for emotion, _ in emotions]) for actor, name in actors]
        return Grid(title, sum(not count for _, cells in rows for count, _ in cells), rows)

    size = len(actors) * len(emotions)
    page = Paginator(actions, max(CELLS // max(size, 1), 1)).get_page(request.GET.get("page"))
    context = {
        "corpus": corpus,
        "emotions": [name for _, name in emotions],
        "grids": [grid(*action) for action in page],
        "page": page,
        "filled": len(counts),
        "holes": size * len(actions) - len(counts),
        "fewest": min(counts.values(), default=0),
        "most": max(counts.values(), default=0),
    }
    return render(request, "console/clips/coverage.html", context)


urls = [path("corpora/<int:pk>/coverage/", coverage, name="coverage")]
