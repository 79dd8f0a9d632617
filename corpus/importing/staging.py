"""The first step of an import: store the originals and list them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import IntegrityError, transaction

from corpus import sheets
from corpus.importing.gathering import Gathered, gather
from corpus.labels.sheet import bundle
from corpus.models import Corpus, Import, ImportFile, Recording
from corpus.storage import original_name
from labs import files, jobs
from labs.errors import InputError
from labs.models import Lab
from labs.working import Work


def find_corpus(lab: Lab, name: str) -> Corpus | None:
    key = sheets.tidy(name).casefold()
    return next((corpus for corpus in lab.corpora.all() if corpus.name.casefold() == key), None)


def corpus_named(lab: Lab, name: str) -> Corpus:
    """The lab's corpus of that name, made if it is new."""
    if not 0 < len(sheets.tidy(name)) <= 100:
        raise InputError("a corpus's name has 1 to 100 characters")
    try:
        with transaction.atomic():
            return find_corpus(lab, name) or lab.corpora.create(name=sheets.tidy(name))
    except IntegrityError:  # made by another request just now
        return corpus_named(lab, name)


def stage(
    batch: Import, root: Path, progress: Callable[[int, int], None], keep: bool = True
) -> None:
    """Gather the motion files under `root`. Sheets named `labels` are the default.

    Without `keep` no original is stored, and the batch can only be previewed.
    """
    lab, found = batch.corpus.lab_id, Gathered()
    try:
        gather(batch, root, progress, found, keep)
        _complete(batch, found)
        with transaction.atomic():
            _lock_originals(lab)
            # One that was stored already may have gone with an import discarded meanwhile.
            whole = not (keep and files.missing([original_name(lab, d) for d in found.digests]))
            if whole:
                batch.files.all().delete()
                ImportFile.objects.bulk_create(found.rows, batch_size=1000)
                batch.save(update_fields=["sheet_name", "sheet", "ignored"])
    except BaseException:
        _drop_unused(lab, found.digests)
        raise
    if whole:
        _drop_unused(lab, {row.digest for row in found.companions})
    else:
        stage(batch, root, progress)


def _complete(batch: Import, found: Gathered) -> None:
    from corpus.motion import reading

    if not found.rows:
        kinds = ", ".join(sorted(reading.SUFFIXES))
        raise InputError(f"no motion files were found; these kinds are read: {kinds}")
    spoilt = tuple(f"{row.name}/" for row in found.rows if row.reason)
    companions = {row.name: row.digest for row in found.companions}
    for row in found.rows:
        row.batch = batch
        if row.name.startswith(spoilt) and not row.reason:
            row.state, row.reason = "failed", "its archive could not be read to the end"
        row.companion_digest = companions.get(reading.companion_of(row.name, companions) or "", "")
    if batch.sheet_name:
        # A sheet that was given, and lies among the files, speaks of its own folder first.
        places = [name for name, data in found.sheets.items() if data == bytes(batch.sheet)]
        batch.sheet_name = places[0] if len(places) == 1 else batch.sheet_name
    elif found.sheets and not batch.pattern:
        batch.sheet_name, batch.sheet = bundle(found.sheets)
    batch.ignored = dict(found.ignored.most_common(20))


def _lock_originals(lab: int) -> None:
    """Until the transaction ends, no other import lists or drops any of the lab's originals."""
    Lab.objects.select_for_update(no_key=True).get(pk=lab)


def _drop_unused(lab: int, digests: set[str]) -> None:
    if not digests:
        return
    with transaction.atomic():
        _lock_originals(lab)
        listed = ImportFile.objects.filter(batch__corpus__lab=lab)
        for rows in (listed, Recording.objects.filter(corpus__lab=lab)):
            digests = digests.difference(*rows.values_list("digest", "companion_digest"))
        for digest in digests - {""}:
            files.remove(original_name(lab, digest))


@transaction.atomic
def start_upload(batch: Import, folder: str) -> None:
    batch.save()
    title = f"Unpack files for {batch.corpus}"
    batch.job = jobs.enqueue(batch.corpus.lab, "unpack", title, batch=batch.pk, folder=folder)
    batch.save(update_fields=["job"])


def unpack_upload(work: Work, batch: int, folder: str) -> None:
    found = Import.objects.filter(pk=batch).first()
    if found and not found.files.exists():
        if not files.exists(folder):
            raise InputError("No files arrived. Choose files or a folder, and upload again.")
        stage(found, files.path(folder), work.progress)
    files.remove(folder)


@contextmanager
def unless_confirmed(batch: Import) -> Iterator[None]:
    """Discard the import if the block ends without having confirmed it."""
    try:
        yield
    finally:
        if not batch.confirmed:
            discard(batch)


def discard(batch: Import) -> None:
    """Drop an import that was only previewed, with the files and the corpus that only it needed."""
    corpus = batch.corpus
    if batch.confirmed:
        raise InputError("These files have been imported already.")
    digests = {d for pair in batch.files.values_list("digest", "companion_digest") for d in pair}
    batch.delete()
    _drop_unused(corpus.lab_id, digests)
    contents = (corpus.imports, corpus.actors, corpus.emotions, corpus.actions, corpus.scenarios)
    if not any(rows.exists() for rows in contents):
        corpus.delete()
