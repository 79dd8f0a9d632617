"""How a pool is getting on."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Count, F, QuerySet, Sum

from studies.models import Participant, Pool, Role, Tally, Trial

LATEST = 5000  # about how many trials are timed, so that a large study costs no more
_SEGMENT = "item__stimulus__segment__"
_LABELS = [_SEGMENT + name for name in ("recording__actor__code", "emotion__name", "action__name")]


def tally(pool: Pool, event: str) -> None:
    if not pool.tallies.filter(event=event).update(count=F("count") + 1):
        try:
            with transaction.atomic():
                Tally.objects.create(pool=pool, event=event, count=1)
        except IntegrityError:  # another visitor was the first after all
            tally(pool, event)


def funnel(pool: Pool) -> dict[str, int]:
    events = Counter(dict(pool.tallies.values_list("event", "count")))
    states = Counter(dict(pool.participants.values_list("state").annotate(Count("pk"))))
    finished = pool.participants.filter(state=Participant.State.FINISHED)
    excluded = finished.exclude(exclusion="").count()
    return {
        "Opened the link": events["arrived"],
        "Declined": events["no_consent"],
        "Too young": events["screened_out"],
        "Could not play video": events["incompatible"],
        "Turned away": events["turned_away"],
        "Consented": states.total(),
        "Rating now": states[Participant.State.ACTIVE],
        "Dropped out": states[Participant.State.LAPSED],
        "Withdrew": states[Participant.State.WITHDRAWN],
        "Excluded": excluded,
        "Finished and counted": states[Participant.State.FINISHED] - excluded,
    }


@dataclass
class Cell:
    valid: int = 0
    wanted: int = 0

    @property
    def level(self) -> int:
        """From 0 for no ratings to 4 for all."""
        return min(4, 4 * self.valid // self.wanted) if self.wanted else 0


@dataclass(frozen=True)
class Coverage:
    emotions: list[str]
    rows: list[tuple[str, str, list[Cell]]]  # actor, action, and a cell for each emotion
    total: Cell


def _reserved(pool: Pool) -> QuerySet[Trial]:
    """The places that are taken, but are no valid ratings yet. They are few, and the valid many."""
    rating = pool.participants.filter(state=Participant.State.ACTIVE, exclusion="")
    return Trial.objects.filter(participant__in=rating, role=Role.RATING, spare=False)


def progress(pool: Pool) -> Cell:
    sums = pool.quotas.aggregate(taken=Sum("taken", default=0), wanted=Sum("wanted", default=0))
    return Cell(max(0, sums["taken"] - _reserved(pool).count()), sums["wanted"])


def coverage(pool: Pool) -> Coverage:
    reserved = Counter(_reserved(pool).values_list("item", flat=True))
    cells: dict[tuple[str, str], dict[str, Cell]] = defaultdict(lambda: defaultdict(Cell))
    total = Cell()
    quotas = pool.quotas.values_list("item", "taken", "wanted", *_LABELS)
    for item, taken, wanted, actor, emotion, action in quotas:
        for cell in (cells[actor, action or ""][emotion or ""], total):
            cell.valid += max(0, taken - reserved[item])
            cell.wanted += wanted
    emotions = sorted({emotion for row in cells.values() for emotion in row})
    rows = [(*key, [cells[key][emotion] for emotion in emotions]) for key in sorted(cells)]
    return Coverage(emotions, rows, total)


def timing(pool: Pool) -> dict[str, Any]:
    """Of the latest trials: median seconds, overall and by place, and playback faults."""
    latest = pool.participants.order_by("-pk")[: LATEST // pool.study.plan.clips_per_rater]
    rated = Trial.objects.filter(participant__in=latest).exclude(rated_at=None)
    seconds: dict[int, list[float]] = defaultdict(list)
    faults: Counter[str] = Counter()
    rows = list(rated.values_list("position", "playback"))
    for position, playback in rows:
        if "watch_ms" in playback and "answer_ms" in playback:
            seconds[position].append((playback["watch_ms"] + playback["answer_ms"]) / 1000)
        faults.update(
            n for n in ("replays", "stalls", "dropped_frames", "hidden") if playback.get(n)
        )
    times = [each for values in seconds.values() for each in values]
    medians = {position: median(seconds[position]) for position in sorted(seconds)}
    return {
        "trials": len(rows),
        "median": median(times) if times else None,
        "by_position": medians,
        "longest": max(medians.values(), default=0),
        "faults": faults,
    }
