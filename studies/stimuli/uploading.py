"""A lab's finished videos: each is cleaned, and becomes a recording, a segment and a stimulus."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from corpus import sheets
from corpus.importing.preview import label_files
from corpus.labels.paths import archive_suffix
from corpus.labels.values import clean
from corpus.labels.vocabulary import Vocabulary
from corpus.models import Consent, Corpus, ImportFile, Segment
from corpus.storage import original_name
from labs import files, jobs
from labs.errors import InputError
from labs.working import Stopped, Work
from studies.keys import upload_key
from studies.models import Stimulus, VideoFile, VideoUpload
from studies.stimuli.locking import holding

MAX_FILES = 20_000
NOT_MADE_UP = "This corpus is made up, and a video of a real person cannot enter it."
State = ImportFile.State

log = logging.getLogger(__name__)


def _arrived(upload: VideoUpload) -> tuple[list[str], list[str]]:
    """The videos' and the sheets' names. Whatever is no sheet and not hidden is tried as video."""
    if not (names := files.listed(upload.folder)):
        raise InputError("The uploaded files are no longer there. Upload them again.")
    videos: list[str] = []
    tables: list[str] = []
    for file in sorted(map(PurePosixPath, names)):
        hidden = any(part.startswith(".") for part in file.parts)
        if not (hidden or file.name.startswith("~$") or file.name == "Thumbs.db"):
            (tables if file.suffix.lower() in sheets.SUFFIXES else videos).append(str(file))
    return videos, tables


@transaction.atomic
def start(upload: VideoUpload) -> None:
    """Save the upload and queue its job. Labels that cannot be used are refused here."""
    if upload.corpus.synthetic:
        raise InputError(NOT_MADE_UP)
    videos, tables = _arrived(upload)
    if not videos:
        raise InputError("No video is among these files.")
    if len(videos) > MAX_FILES:
        raise InputError(f"One upload may hold {MAX_FILES:,} videos at most.")
    found = [name for name in tables if PurePosixPath(name).stem.lower() == "labels"]
    if found and not upload.sheet_name and not upload.pattern:
        if len(found) > 1:
            raise InputError(f"Both {found[0]} and {found[1]} could be the label sheet: give one.")
        with files.path(f"{upload.folder}/{found[0]}").open("rb") as sheet:
            upload.sheet_name, upload.sheet = found[0], sheet.read(sheets.MAX_BYTES + 1)
    upload.labels = clean(upload.labels)
    unread = {name: name for name in videos}  # their digests are the job's work
    label_files(unread, upload.pattern, upload.sheet_name, bytes(upload.sheet))
    upload.save()
    corpus = upload.corpus
    title = f"Add videos to {corpus}"
    upload.job = jobs.enqueue(corpus.lab, "videos", title, upload=upload.pk, corpus=corpus.pk)
    upload.save(update_fields=["job"])


def list_videos(work: Work, upload: int, corpus: int) -> list[jobs.Part]:
    """Label the files, and share them out. Those of one content go together: the first wins."""
    found = VideoUpload.objects.get(pk=upload)
    if not found.files.exists():
        _list(work, found)
    twins: dict[str, list[int]] = {}
    for row in found.files.filter(state=State.PENDING).order_by("name"):
        twins.setdefault(row.digest, []).append(row.pk)
    _tidy(found)
    return [jobs.Part("videos-part", {"share": share}, len(share)) for share in twins.values()]


def _list(work: Work, upload: VideoUpload) -> None:
    videos, digests = _arrived(upload)[0], {}
    for done, name in enumerate(videos):
        work.progress(done, len(videos))
        with files.path(f"{upload.folder}/{name}").open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    labelling = label_files(digests, upload.pattern, upload.sheet_name, bytes(upload.sheet))
    rows = [
        VideoFile(
            upload=upload,
            name=name,
            digest=digest,
            labels={**upload.labels, **labelling.labels.get(name, {})},
            state=State.FAILED if name in labelling.problems else State.PENDING,
            reason=labelling.problems.get(name, ""),
        )
        for name, digest in digests.items()
    ]
    with transaction.atomic():
        VideoFile.objects.bulk_create(rows, batch_size=1000)
        VideoUpload.objects.filter(pk=upload.pk).update(missing=labelling.missing)


def _tidy(upload: VideoUpload) -> None:
    if not upload.files.filter(state=State.PENDING).exists():
        files.remove(upload.folder)


def clean_videos(work: Work, share: list[int]) -> None:
    rows = VideoFile.objects.filter(pk__in=share, state=State.PENDING)
    for done, row in enumerate(rows.select_related("upload__corpus").order_by("name")):
        report = partial(work.progress, done, len(share))
        try:
            with holding(upload_key(row.digest), report):
                _take(row, report)
        except (Stopped, OSError):  # the job's trouble, such as a full disk, and not the file's
            raise
        except InputError as error:
            rows.filter(pk=row.pk).update(state=State.FAILED, reason=str(error))
        except Exception as fault:
            log.exception("video %s of upload %s broke the transcoder", row.pk, row.upload_id)
            reason = f"it broke off with {type(fault).__name__}"
            rows.filter(pk=row.pk).update(state=State.FAILED, reason=reason)
        _tidy(row.upload)


def _take(row: VideoFile, report: Callable[[], None]) -> None:
    from corpus.video import probe, transcode

    corpus = row.upload.corpus
    pending = VideoFile.objects.filter(pk=row.pk, state=State.PENDING)
    if known := corpus.recordings.filter(digest=row.digest).first():
        pending.update(state=State.DUPLICATE, same_as=known.source_name)
        return
    source = files.path(f"{row.upload.folder}/{row.name}")
    if not source.exists():
        raise InputError("It is no longer there. Upload it again.")
    if archive_suffix(row.name):
        raise InputError("It is an archive. Unpack it, and upload the folder.")
    _admit(corpus, row)
    stimulus = Stimulus(corpus=corpus, kind=Stimulus.Kind.UPLOADED, key=upload_key(row.digest))
    file, original = files.path(stimulus.file_name), original_name(corpus.lab_id, row.digest)
    with files.saving() as draft_of:
        if not files.exists(original):
            shutil.copyfile(source, draft_of(original))
        if file.exists():
            facts = probe(file)
        else:
            facts = transcode(source, draft_of(stimulus.file_name), progress=lambda *_: report())
    size = files.size(stimulus.file_name)
    with transaction.atomic():
        vocabulary = Vocabulary(corpus)
        _admit(corpus, row)
        recording = corpus.recordings.create(
            actor=vocabulary.actor(row.labels.get("actor", "")),
            source_name=row.name,
            digest=row.digest,
            rate=facts.rate,
            frames=max(1, round(facts.duration * facts.rate)),
        )
        whole = {"start": 0, "stop": recording.frames, "whole": True}
        labels = vocabulary.fields(row.labels)
        stimulus.segment = Segment.objects.create(recording=recording, **whole, **labels)
        stimulus.duration, stimulus.size = facts.duration, size
        stimulus.save()
        pending.update(state=State.IMPORTED)


def _admit(corpus: Corpus, row: VideoFile) -> None:
    if Corpus.objects.filter(pk=corpus.pk, synthetic=True).exists():
        raise InputError(NOT_MADE_UP)
    gone = corpus.actors.filter(consent=Consent.WITHDRAWN).values_list("name", flat=True)
    if row.labels.get("actor", "").casefold() in {name.casefold() for name in gone}:
        raise InputError("Its actor has withdrawn.")


def outcome(upload: VideoUpload) -> dict[str, Any]:
    """What became of each file. One that a failed or cancelled job never reached has failed."""
    found: dict[str, Any] = {"failed": [], "identical": [], "unlabelled": []}
    rows = list(upload.files.order_by("name"))
    for row in rows:
        if row.state in (State.FAILED, State.PENDING):
            found["failed"].append({"file": row.name, "reason": row.reason or "it was not reached"})
        elif row.same_as not in ("", row.name):
            found["identical"].append({"file": row.name, "same_as": row.same_as})
        elif row.state == State.IMPORTED and not row.labels:
            found["unlabelled"].append(row.name)
    counts = {state: sum(row.state == state for row in rows) for state in State.values}
    return {**found, "counts": counts, "missing": upload.missing}
