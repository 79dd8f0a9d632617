"""Cutting recordings into clips. A segment is a range of frames, so no motion is copied."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import models, transaction

from corpus.labels.values import Labels, clean
from corpus.labels.vocabulary import Vocabulary, labels_of
from corpus.models import Corpus, Recording, Segment
from corpus.studio.videos import follow_segments
from labs.errors import InputError

MAX_CUTS = 10_000  # of one recording; an hour's run has some 5,000 gait cycles
MIN_FRAMES = 2
OVERSHOOT = 0.5  # seconds by which a rounded end may pass the recording's
LABEL_FIELDS = ["emotion", "action", "scenario", "take"]


@dataclass(frozen=True)
class Cut:
    """Seconds from the recording's first frame.

    A label that is absent or empty is the recording's own; `-` stands for none at all.
    """

    start: float
    end: float
    labels: Mapping[str, str] = field(default_factory=dict)


def check_motion(recording: Recording) -> None:
    if not recording.motion_digest:
        raise InputError(f"{recording.source_name} is a finished video: it has no motion to cut")


def frames_of(recording: Recording, cut: Cut) -> tuple[int, int]:
    """The cut's first frame, and the first one after it."""
    which = f"the clip from {cut.start:g} s to {cut.end:g} s"
    if not (math.isfinite(cut.start) and math.isfinite(cut.end)) or cut.end <= cut.start:
        raise InputError(f"{which} must end after it starts")
    if cut.start < 0 or cut.start >= recording.duration or cut.end > recording.duration + OVERSHOOT:
        lasts = f"which lasts {recording.duration:.2f} s"
        raise InputError(f"{which} lies outside {recording.source_name}, {lasts}")
    start = round(cut.start * recording.rate)
    stop = min(round(cut.end * recording.rate), recording.frames)
    if stop - start < MIN_FRAMES:
        raise InputError(f"{which} is shorter than {MIN_FRAMES} frames")
    return start, stop


def check_count(recording: Recording, cuts: Sequence[Cut]) -> None:
    check_motion(recording)
    if len(cuts) > MAX_CUTS:
        raise InputError(f"a recording may be cut into {MAX_CUTS:,} clips at most")


def set_segments(recording: Recording, cuts: Sequence[Cut]) -> list[Segment]:
    """Make `cuts` the recording's clips, and return them in that order. They may overlap.

    With no cuts, the whole recording is its one clip again.
    """
    return cut_all(recording.corpus, {recording: cuts})[recording]


@transaction.atomic
def cut_all(
    corpus: Corpus, cuts: Mapping[Recording, Sequence[Cut]]
) -> dict[Recording, list[Segment]]:
    """As `set_segments`, for many recordings in the same few queries."""
    vocabulary = Vocabulary(corpus)
    stored = defaultdict(list)
    rows = Segment.objects.filter(recording__in=list(cuts)).with_labels()
    for row in rows.defer("recording__notes", "recording__oriented"):
        stored[row.recording_id].append(row)
    changed: list[Segment] = []
    clips = {r: _clips(r, own, stored[r.pk], vocabulary, changed) for r, own in cuts.items()}
    kept = {clip.pk for own in clips.values() for clip in own}
    # An upsert writes the rows in one short statement, where bulk_update builds a CASE for each.
    Segment.objects.bulk_create(
        [clip for clip in changed if clip.pk],
        batch_size=1000,
        update_conflicts=True,
        update_fields=["current", *LABEL_FIELDS],
        unique_fields=["id"],
    )
    Segment.objects.bulk_create([clip for clip in changed if not clip.pk], 1000)
    _retire([row.pk for own in stored.values() for row in own if row.pk not in kept])
    transaction.on_commit(lambda: follow_segments(list(stored)))
    return clips


def _clips(
    recording: Recording,
    cuts: Sequence[Cut],
    stored: list[Segment],
    vocabulary: Vocabulary,
    changed: list[Segment],
) -> list[Segment]:
    """Those that are new or differ from what is stored are also added to `changed`."""
    check_count(recording, cuts)
    if not stored:
        raise InputError(f"{recording.source_name} has been removed")
    whole = next(row for row in stored if row.whole)
    known = {(row.start, row.stop): row for row in stored if not row.whole}
    inherited = labels_of(whole)
    clips: dict[tuple[int, int], Segment] = {}
    for cut in cuts:
        start, stop = frames = frames_of(recording, cut)
        if frames in clips:
            raise InputError(f"the clip from {cut.start:g} s to {cut.end:g} s is given twice")
        labels = _labels(cut, inherited)
        if frames not in known and frames == (whole.start, whole.stop) and labels == inherited:
            clips[frames] = whole
            continue
        clip = clips[frames] = known.get(frames) or Segment(
            recording=whole.recording, start=start, stop=stop
        )
        if not clip.pk or not clip.current or labels_of(clip) != labels:
            clip.current = True
            for name, value in vocabulary.fields(labels).items():
                setattr(clip, name, value)
            changed.append(clip)
    if not whole.current and (not clips or whole in clips.values()):
        whole.current = True
        changed.append(whole)
    return list(clips.values()) or [whole]


def _labels(cut: Cut, inherited: Labels) -> Labels:
    given = {name: value for name, value in cut.labels.items() if value.strip()}
    actor = clean(given).get("actor")
    if actor and actor.casefold() != inherited.get("actor", "").casefold():
        raise InputError(f"a recording has one actor, and this one's is not {actor}")
    given.pop("actor", None)
    return clean({**inherited, **given})


def _retire(ids: list[int]) -> None:
    """Whole ones stay behind, as do those that something rests on, such as a stimulus."""
    retired = Segment.objects.filter(pk__in=ids)
    retired.update(current=False)
    for relation in Segment._meta.related_objects:
        if relation.on_delete in (models.RESTRICT, models.PROTECT):
            retired = retired.filter(**{f"{relation.name}__isnull": True})
    retired.filter(whole=False).only("pk").delete()
