"""A lab's answer about a skeleton: tried on a file, kept, and applied to all that have it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from corpus import usage
from corpus.importing.reading import confirm
from corpus.models import Corpus, Import, ImportFile, Recording, Segment, Skeleton
from corpus.removal import drop_motions, drop_stimuli
from corpus.storage import original_name, save_motion
from labs import files, jobs
from labs.errors import InputError
from labs.working import Work

if TYPE_CHECKING:
    from corpus.motion.model import Motion

TRIED = 3  # files: one that is damaged must not condemn a right answer
_WRONG = "the saved joint mapping is wrong: "


class Mirrored(InputError):
    """More often the answer's sides are swapped than the file is mirrored."""


def recordings_of(skeleton: Skeleton) -> QuerySet[Recording]:
    imported = skeleton.files.filter(state=ImportFile.State.IMPORTED)
    same = imported.filter(batch__corpus=OuterRef("corpus"), digest=OuterRef("digest"))
    return Recording.objects.filter(Exists(same), digest__in=imported.values("digest"))


def _read(lab: int, name: str, digest: str, companion: str, answer: Mapping[str, str]) -> "Motion":
    from corpus.motion.reading import read_motion

    def original(digest: str) -> bytes:
        return files.path(original_name(lab, digest)).read_bytes()

    beside = original(companion) if companion else None
    return read_motion(original(digest), name, companion=beside, mapping_for=lambda _: answer)


def _try(skeleton: Skeleton, answer: Mapping[str, str], mirrored: bool) -> None:
    reasons = []
    for row in skeleton.files.order_by("name")[:TRIED]:
        try:
            motion = _read(skeleton.lab_id, row.name, row.digest, row.companion_digest, answer)
        except InputError as error:
            reasons.append(
                f"with these joints, {row.name} cannot be read: {str(error).removeprefix(_WRONG)}"
            )
            continue
        if not mirrored and any(note.kind == "mirrored" for note in motion.notes):
            raise Mirrored(
                "with these sides the knees and elbows bend the wrong way: swap left and right"
            )
        return
    if reasons:
        raise InputError(reasons[0])


def give_answer(skeleton: Skeleton, answer: Mapping[str, str], mirrored: bool = False) -> None:
    """Keep an answer that works, and read the files that waited or were read under another.

    `mirrored` says that the files are known to be mirror images.
    """
    _try(skeleton, answer, mirrored)
    with transaction.atomic():
        if answer != skeleton.answer:
            recordings = recordings_of(skeleton)
            segments = Segment.objects.filter(recording__in=recordings)
            usage.refuse_if_studied(segments, "its joints must stay as they are")
            for corpus in Corpus.objects.filter(recordings__in=recordings).distinct():
                title = f"Read recordings of {corpus} with the corrected joints"
                jobs.enqueue(corpus.lab, "remap", title, skeleton=skeleton.pk, corpus=corpus.pk)
        skeleton.answer = dict(answer)
        skeleton.save(update_fields=["answer"])
        waiting = skeleton.files.filter(state=ImportFile.State.FAILED)
        for batch in Import.objects.filter(pk__in=waiting.values("batch")):
            confirm(batch)


def remap(work: Work, skeleton: int, corpus: int) -> None:
    found = Skeleton.objects.get(pk=skeleton)
    recordings = list(recordings_of(found).filter(corpus=corpus).select_related("corpus"))
    for done, recording in enumerate(recordings):
        work.progress(done, len(recordings))
        source = (recording.source_name, recording.digest, recording.companion_digest)
        try:
            motion = _read(found.lab_id, *source, found.answer or {})
        except InputError as error:
            text = f"The corrected joints do not fit this file, so it keeps the old: {error}."
            recording.notes.append({"kind": "mapping", "text": text, "level": "warning"})
            recording.flagged = True
            recording.save(update_fields=["notes", "flagged"])
            continue
        with files.saving() as draft_of:
            digest = save_motion(found.lab_id, motion, draft_of)
        if digest != recording.motion_digest:
            _replace(recording, motion, digest)


@transaction.atomic
def _replace(recording: Recording, motion: "Motion", digest: str) -> None:
    """The clips keep their ranges and labels in new rows, so that nothing stale rests on them."""
    segments = recording.segments.all()
    usage.refuse_if_studied(segments, "its joints must stay as they are")
    kept = [s for s in segments if s.whole or (s.current and s.start < motion.frames)]
    drop_stimuli(recording.corpus, segments)
    recording.segments.all().delete()
    for segment in kept:
        segment.pk = None
        segment.stop = motion.frames if segment.whole else min(segment.stop, motion.frames)
        segment.current |= len(kept) == 1
    Segment.objects.bulk_create(kept)
    Recording.objects.filter(pk=recording.pk).update(
        motion_digest=digest,
        frames=motion.frames,
        oriented=motion.oriented.tolist(),
        notes=[asdict(note) for note in motion.notes],
        flagged=any(note.level == "warning" for note in motion.notes),
    )
    drop_motions(recording.corpus.lab_id, {recording.motion_digest})
