"""What a corpus has to learn actions from, and the raw takes in which to look for them."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from django.db.models import F, QuerySet

from corpus.models import Corpus, Recording, Segment
from labs.errors import InputError

if TYPE_CHECKING:
    from analysis.sequences.observations import Floats
    from corpus.motion.model import Motion

LONGEST = 60  # seconds; a longer clip is a take that nobody has cut yet
MOST_EXAMPLES = 100  # of one action
_LONGEST_GAP = 5  # seconds; a longer one may hold actions that nobody has marked


def labelled(corpus: Corpus | int) -> QuerySet[Segment]:
    """Actor by actor, in an order that their content decides."""
    clips = Segment.objects.clips(corpus).exclude(action=None)
    clips = clips.filter(stop__lte=F("start") + LONGEST * F("recording__rate"))
    ordered = clips.order_by("recording__actor__name", "recording__digest", "start", "stop")
    return ordered.select_related("recording__corpus", "action", "emotion")


def raw_takes(corpus: Corpus) -> QuerySet[Recording]:
    """Uncut recordings that have no action, or are too long to be one."""
    wholes = Segment.objects.clips(corpus).filter(whole=True).exclude(pk__in=labelled(corpus))
    return Recording.objects.filter(pk__in=wholes.values("recording")).order_by("digest")


def spread_over(clips: list[Segment], most: int) -> list[Segment]:
    return clips[:: len(clips) // (most + 1) + 1]


def by_action(corpus: Corpus) -> dict[str, list[Segment]]:
    found: dict[str, list[Segment]] = {}
    for clip in labelled(corpus):
        found.setdefault(str(clip.action), []).append(clip)
    return found


def either_hand(corpus: Corpus) -> list[str]:
    return list(corpus.actions.filter(either_hand=True).values_list("name", flat=True))


def one_handed(motion: "Motion", either: bool) -> "Motion":
    """Mirrored, if either hand will do and it was the left."""
    from analysis.sequences.observations import is_left_handed, mirrored_motion, observe

    return mirrored_motion(motion) if either and is_left_handed(observe(motion)) else motion


def examples(corpus: Corpus, tick: Callable[[], None] = lambda: None) -> dict[str, list["Floats"]]:
    """Observations by action. Short gaps between a recording's clips are examples of "other"."""
    from analysis.sequences.actions import OTHER
    from analysis.sequences.observations import observe

    found: dict[str, list[Floats]] = {}
    for action, clips in by_action(corpus).items():
        tick()
        found[action] = [observe(clip.motion()) for clip in spread_over(clips, MOST_EXAMPLES)]
    if not found.keys() - {OTHER}:
        raise InputError(
            f"No clip of {corpus} has an action yet, so there is nothing to learn from."
        )
    for gap in spread_over(list(_gaps(corpus)), MOST_EXAMPLES):
        found.setdefault(OTHER, []).append(observe(gap.motion()))
    return found


def _gaps(corpus: Corpus) -> Iterator[Segment]:
    cut = Segment.objects.clips(corpus).filter(whole=False).select_related("recording__corpus")
    for recording, clips in groupby(
        cut.order_by("recording__digest", "start"), lambda s: s.recording
    ):
        done = 0
        for start, stop in [*((clip.start, clip.stop) for clip in clips), (recording.frames,) * 2]:
            if 0.2 < (start - done) / recording.rate <= _LONGEST_GAP:
                yield Segment(recording=recording, start=done, stop=start)
            done = max(done, stop)
