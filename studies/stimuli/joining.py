"""Joining trials that are too short to judge alone (Fourati 8.2.2)."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median, median_high

from corpus.models import Corpus, Segment

SHORT = 3.0  # seconds; Fourati joined lifting and throwing, whose trials can be under two
MOST_TRIALS = 8


def _cell(clip: Segment) -> tuple[object, ...]:
    """Where a label is missing, only one recording's clips are known to belong together."""
    actor = clip.recording.actor
    labelled = actor.name and clip.emotion_id and clip.action_id
    return actor.pk, clip.emotion_id, clip.action_id, None if labelled else clip.recording_id


def _trials(cells: list[list[Segment]]) -> int:
    """The takes that an action's usual cell has, if its usual clip is short."""
    seconds = median(clip.duration for cell in cells for clip in cell)
    return median_high(map(len, cells)) if seconds < SHORT else 1


def with_further_trials(
    corpus: Corpus | int, segment_ids: Iterable[int], up_to: int
) -> list[list[int]]:
    """Each segment, then further takes of its actor, emotion and action: `up_to` in all, at most.

    All of an action's groups are of one size, which could otherwise hint at the emotion. Where
    takes are too few for that, they come round again. An uploaded video stays alone.
    """
    if up_to < 2:
        return [[pk] for pk in segment_ids]
    clips = Segment.objects.clips(corpus).select_related("recording__actor")
    order = ("scenario__name", "take", "recording__source_name", "start", "pk")
    actions: dict[int | None, dict[object, list[Segment]]] = defaultdict(lambda: defaultdict(list))
    for clip in clips.defer("recording__notes", "recording__oriented").order_by(*order):
        actions[clip.action_id][_cell(clip)].append(clip)
    groups = {}
    for cells in actions.values():
        size = max(1, min(up_to, MOST_TRIALS, _trials(list(cells.values()))))
        for cell in cells.values():
            for at, clip in enumerate(cell):
                groups[clip.pk] = [cell[(at + step) % len(cell)].pk for step in range(size)]
    return [groups.get(pk, [pk]) for pk in segment_ids]
