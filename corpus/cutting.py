"""Cutting recordings automatically, and the energy curve by which people do it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from corpus.labels.values import MAX_LENGTH
from corpus.labels.vocabulary import labels_of
from corpus.models import Corpus, Recording
from corpus.segments import MIN_FRAMES, Cut, check_motion, set_segments
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work

if TYPE_CHECKING:
    from corpus.motion.model import Motion

PART_SIZE = 50  # recordings
CURVE_RATE = 60  # values a second
_BLOCK, _MARGIN = 120, 1  # seconds of motion in memory at once, and beside it for the smoothing
_FULL_SCALE = 98  # percentile: one marker's jump must not flatten the rest of the curve


@dataclass(frozen=True)
class Method:
    title: str
    actions: dict[str, str]  # for each kind of span that is kept: its action, or "" to inherit
    default: str = ""  # what is inherited from a recording without an action


METHODS = {
    "turns": Method(
        "Straight stretches and turns",
        {"straight": "", "turn left": "turn left", "turn right": "turn right"},
        "walk",
    ),
    "cycles": Method("Gait cycles", {"gait cycle": ""}, "walk"),
    "trials": Method("Repeated trials", {"trial": ""}),
}


def _thinned(recording: Recording) -> "Motion":
    """The methods work at 60 Hz, so a long take's other frames need never be in memory."""
    import numpy as np

    step = max(int(recording.rate // CURVE_RATE), 1)
    block = _BLOCK * CURVE_RATE * step
    first = recording.motion(0, block)
    if recording.frames <= block:
        return first
    arrays: dict[str, list[Any]] = {"positions": [], "orientations": [], "measured": []}
    for start in range(0, recording.frames, block):
        motion = recording.motion(start, start + block)
        for name, pieces in arrays.items():
            pieces.append(getattr(motion, name)[::step].copy())
    joined: dict[str, Any] = {name: np.concatenate(pieces) for name, pieces in arrays.items()}
    return replace(first, rate=recording.rate / step, **joined)


def propose(recording: Recording, by: str) -> list[Cut]:
    """Clips of one action are numbered as takes: 1, 2 and so on, or 3_1, 3_2 within take 3."""
    from corpus.motion import segmentation

    check_motion(recording)
    if by not in METHODS:
        raise InputError(f"a recording can be cut by {', '.join(METHODS)}")
    method, own = METHODS[by], labels_of(recording.segments.get(whole=True))
    prefix = f"{own['take'][: MAX_LENGTH - 10]}_" if "take" in own else ""
    counts: Counter[str] = Counter()
    cuts = []
    for span in segmentation.METHODS[by](_thinned(recording)):
        if span.label in method.actions and (span.end - span.start) * recording.rate > MIN_FRAMES:
            action = method.actions[span.label] or own.get("action", method.default)
            counts[action] += 1
            labels = {"action": action, "take": f"{prefix}{counts[action]}"}
            cuts.append(Cut(span.start, span.end, labels))
    if not cuts:
        raise InputError(f"no {method.title.lower()} were found")
    return cuts


def start_cutting(corpus: Corpus, recordings: list[int], by: str, again: bool) -> Job:
    """Recordings that are cut already are left alone, unless `again`."""
    title = f"Cut {len(recordings):,} of {corpus}'s recordings into {METHODS[by].title.lower()}"
    params = {"corpus": corpus.pk, "recordings": recordings, "by": by, "again": again}
    return jobs.enqueue(corpus.lab, "cut", title, **params)


def cut_recordings(
    work: Work, corpus: int, recordings: list[int], by: str, again: bool
) -> list[jobs.Part]:
    return jobs.shared_out("cut-part", "recordings", recordings, PART_SIZE, by=by, again=again)


def cut_part(work: Work, recordings: list[int], by: str, again: bool) -> None:
    """A recording that cannot be cut stays as it is, with the reason among its notes."""
    rows = Recording.objects.filter(pk__in=recordings).select_related("corpus")
    for done, recording in enumerate(rows):
        work.progress(done, len(recordings))
        if not again and not recording.segments.filter(whole=True, current=True).exists():
            continue
        notes = [note for note in recording.notes if note["kind"] != "cutting"]
        try:
            set_segments(recording, propose(recording, by))
        except InputError as error:
            text = f"Cutting by {by} changed nothing: {str(error).rstrip('.')}."
            notes.append({"kind": "cutting", "text": text, "level": "info"})
        if notes != recording.notes:
            rows.filter(pk=recording.pk).update(notes=notes)


def curve_name(lab: int, motion_digest: str) -> str:
    return f"labs/{lab}/energy/{motion_digest}"


def energy_curve(recording: Recording) -> str:
    """The stored name of the curve: a byte a value, spread evenly over the recording.

    It is the root of the energy, a speed, so that slow movements show beside fast ones.
    """
    import numpy as np

    from corpus.motion.segmentation import energy

    check_motion(recording)
    name = curve_name(recording.corpus.lab_id, recording.motion_digest)
    if files.exists(name):
        return name
    block, margin = (max(round(seconds * recording.rate), 1) for seconds in (_BLOCK, _MARGIN))
    pieces = []
    for start in range(0, recording.frames, block):
        lead = min(start, margin)
        piece = energy(recording.motion(start - lead, start + block + margin))
        pieces.append(piece[lead : lead + block])
    count = min(max(round(recording.duration * CURVE_RATE), 2), recording.frames)
    bins = np.arange(count) * recording.frames // count
    speed = np.sqrt(np.maximum.reduceat(np.concatenate(pieces), bins))
    top = np.percentile(speed, _FULL_SCALE) or speed.max() or 1
    with files.saving() as draft_of:
        draft_of(name).write_bytes(np.minimum(speed / top * 220, 255).astype(np.uint8).tobytes())
    return name
