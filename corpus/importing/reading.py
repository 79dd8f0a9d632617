"""The second step of an import: workers turn the stored originals into recordings."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from django.db import transaction

from corpus.importing.preview import labelling_of, precedence
from corpus.labels.vocabulary import Vocabulary
from corpus.models import Corpus, Import, ImportFile, Recording, Segment, Skeleton
from corpus.storage import original_name, save_motion
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work

PART_SIZE = 100  # files
State = ImportFile.State

log = logging.getLogger(__name__)


@transaction.atomic
def confirm(batch: Import) -> Job:
    """Read the files that are waiting, and those whose skeleton has been explained since."""
    labelling_of(batch)  # a sheet or pattern that cannot be used is refused here, not in a job
    batch.files.filter(skeleton__answer__isnull=False, state=State.FAILED).update(
        state=State.PENDING, reason=""
    )
    corpus = batch.corpus
    title = f"Import into {corpus}"
    batch.job = jobs.enqueue(corpus.lab, "import", title, batch=batch.pk, corpus=corpus.pk)
    batch.confirmed = True
    batch.save()
    return batch.job


def import_files(work: Work, batch: int, corpus: int) -> list[jobs.Part]:
    found = Import.objects.select_related("corpus").get(pk=batch)
    labelling = labelling_of(found)
    pending = found.files.filter(state=State.PENDING)
    rows = sorted(pending, key=precedence(labelling))
    synthetic = _settle_kind(found.corpus, rows)
    twins: dict[str, list[int]] = {}
    with transaction.atomic():
        for row in rows:
            reason = labelling.problems.get(row.name)
            if row.synthetic != synthetic:
                reason = "made-up and real recordings cannot share a corpus"
            if reason:
                pending.filter(pk=row.pk).update(state=State.FAILED, reason=reason)
            else:
                twins.setdefault(row.digest, []).append(row.pk)
    # Files with the same content go to one worker, so that the same one always wins.
    groups, names = list(twins.values()), {row.pk: row.name for row in rows}
    shares = [
        [[pk, labelling.labels.get(names[pk], {})] for g in groups[at : at + PART_SIZE] for pk in g]
        for at in range(0, len(groups), PART_SIZE)
    ]
    return [jobs.Part("import-part", {"corpus": corpus, "share": s}, len(s)) for s in shares]


def _settle_kind(corpus: Corpus, rows: list[ImportFile]) -> bool:
    """Whether the corpus is made up. An empty one becomes what most of its first files are."""
    if rows and not corpus.recordings.exists():
        corpus.synthetic = sum(row.synthetic for row in rows) * 2 > len(rows)
        corpus.save(update_fields=["synthetic"])
    return corpus.synthetic


def read_files(work: Work, corpus: int, share: list[tuple[int, dict[str, str]]]) -> None:
    """`share` has the files' ids, each with its labels."""
    found, labels = Corpus.objects.get(pk=corpus), dict(share)
    pending = ImportFile.objects.filter(state=State.PENDING).in_bulk(labels)
    rows = [pending[pk] for pk in labels if pk in pending]
    known = found.recordings.filter(digest__in=[row.digest for row in rows])
    seen = set(known.values_list("digest", flat=True))
    answered = found.lab.skeletons.filter(answer__isnull=False)
    skeletons = {skeleton.signature: skeleton for skeleton in answered}
    read: dict[str, Recording] = {}
    with files.saving() as draft_of:
        for done, row in enumerate(rows):
            work.progress(done, len(share))
            row.labels = labels[row.pk]
            if row.digest not in seen and (recording := _read(found, row, skeletons, draft_of)):
                read[row.digest] = recording
                seen.add(row.digest)
    _store(found, rows, read)


def _read(
    corpus: Corpus, row: ImportFile, skeletons: dict[str, Skeleton], draft_of: Callable[[str], Path]
) -> Recording | None:
    """The file as an unsaved recording, or None with the reason in `row`."""
    from corpus.motion.mapping import UnsureMapping
    from corpus.motion.reading import read_motion

    def original(digest: str) -> bytes:
        return files.path(original_name(corpus.lab_id, digest)).read_bytes()

    def answer(signature: str) -> dict[str, str] | None:
        row.skeleton = skeletons.get(signature)
        return row.skeleton.answer if row.skeleton else None

    try:
        data = original(row.digest)
        companion = original(row.companion_digest) if row.companion_digest else None
        motion = read_motion(data, row.name, companion=companion, mapping_for=answer)
    except UnsureMapping as unsure:
        row.reason = str(unsure)
        row.skeleton, _ = corpus.lab.skeletons.get_or_create(
            signature=unsure.signature, defaults={"question": unsure.question}
        )
    except InputError as error:
        row.reason = str(error)
    except FileNotFoundError:
        row.reason = "its stored copy is gone: import it again"
    except files.StorageError:
        raise
    except Exception as fault:
        log.exception("file %s of import %s broke its reader", row.pk, row.batch_id)
        row.reason = f"its reader broke off with {type(fault).__name__}"
    else:
        return Recording(
            corpus=corpus,
            source_name=row.name,
            digest=row.digest,
            companion_digest=row.companion_digest,
            motion_digest=save_motion(corpus.lab_id, motion, draft_of),
            rate=motion.rate,
            frames=motion.frames,
            oriented=motion.oriented.tolist(),
            notes=[asdict(note) for note in motion.notes],
            flagged=any(note.level == "warning" for note in motion.notes),
        )
    return None


@transaction.atomic
def _store(corpus: Corpus, rows: list[ImportFile], read: dict[str, Recording]) -> None:
    # With the corpus locked, nothing that another import has stored meanwhile is stored twice.
    vocabulary = Vocabulary(corpus)
    stored = corpus.recordings.filter(digest__in=[row.digest for row in rows])
    names = dict(stored.values_list("digest", "source_name"))
    pending = ImportFile.objects.filter(pk__in=[row.pk for row in rows], state=State.PENDING)
    open_ids = set(pending.values_list("pk", flat=True))
    rows = [row for row in rows if row.pk in open_ids]
    segments = []
    for row in rows:
        if row.reason:
            row.state = State.FAILED
        elif row.digest in names:
            row.state, row.same_as = State.DUPLICATE, names[row.digest]
        else:
            row.state, names[row.digest], recording = State.IMPORTED, row.name, read[row.digest]
            recording.actor = vocabulary.actor(row.labels.get("actor", ""))
            whole = {"start": 0, "stop": recording.frames, "whole": True}
            segments.append(Segment(recording=recording, **whole, **vocabulary.fields(row.labels)))
    Recording.objects.bulk_create(segment.recording for segment in segments)
    Segment.objects.bulk_create(segments)
    # An upsert writes the rows in one short statement, where bulk_update builds a CASE for each.
    changed = ["state", "reason", "same_as", "labels", "skeleton"]
    ImportFile.objects.bulk_create(
        rows, update_conflicts=True, update_fields=changed, unique_fields=["id"]
    )
