"""The first step of an import: store the originals and list them."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from django.db import IntegrityError, transaction

from corpus import sheets
from corpus.importing.sources import walk
from corpus.models import Corpus, Import, ImportFile, Recording
from corpus.storage import original_name, save_original
from labs import files, jobs
from labs.errors import InputError
from labs.models import Lab
from labs.working import Work

FLUSH_EVERY = 200  # files
COMPANION = ".asf"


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


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _is_label_sheet(name: str) -> bool:
    return PurePosixPath(name).stem.lower() == "labels" and _suffix(name) in sheets.SUFFIXES


def stage(batch: Import, root: Path, progress: Callable[[int, int], None]) -> None:
    """Gather the motion files under `root`. A sheet named `labels` is the default."""
    from corpus.motion import reading
    from corpus.motion.synthetic.mark import is_synthetic

    def wanted(name: str) -> bool:
        return _suffix(name) in (*reading.SUFFIXES, COMPANION) or _is_label_sheet(name)

    lab, sources = batch.corpus.lab_id, walk(root, wanted, reading.MAX_BYTES, progress)
    rows: list[ImportFile] = []
    companions: dict[str, str] = {}
    found_sheets: dict[str, bytes] = {}
    ignored: Counter[str] = Counter()
    for first in sources:
        with files.saving() as draft_of:
            for source in chain([first], islice(sources, FLUSH_EVERY)):
                name, data = source.name, source.data
                if source.error:
                    rows.append(ImportFile(name=name, state="failed", reason=source.error))
                elif data is not None and _is_label_sheet(name):
                    found_sheets[name] = data
                elif data is None or (
                    _suffix(name) in sheets.SUFFIXES and not reading.is_motion_table(data[:65536])
                ):
                    ignored[_suffix(name)[:20] or "no suffix"] += 1
                elif _suffix(name) == COMPANION:
                    companions[name] = save_original(lab, data, draft_of)
                else:
                    digest = save_original(lab, data, draft_of)
                    rows.append(ImportFile(name=name, digest=digest, synthetic=is_synthetic(data)))
    if not rows:
        kinds = ", ".join(sorted(reading.SUFFIXES))
        raise InputError(f"no motion files were found; these kinds are read: {kinds}")
    spoilt = tuple(f"{row.name}/" for row in rows if row.reason)
    for row in rows:
        row.batch = batch
        if row.name.startswith(spoilt) and not row.reason:
            row.state, row.reason = "failed", "its archive could not be read to the end"
        row.companion_digest = companions.get(reading.companion_of(row.name, companions) or "", "")
    if found_sheets and not batch.sheet_name and not batch.pattern:
        batch.sheet_name = _top_sheet(list(found_sheets))
        batch.sheet = found_sheets[batch.sheet_name]
    batch.ignored = dict(ignored.most_common(20))
    with transaction.atomic():
        batch.files.all().delete()
        ImportFile.objects.bulk_create(rows, batch_size=1000)
        batch.save(update_fields=["sheet_name", "sheet", "ignored"])


def _top_sheet(names: list[str]) -> str:
    first, *others = sorted(names, key=lambda name: (name.count("/"), name))
    if others and others[0].count("/") == first.count("/"):
        raise InputError(f"both {first} and {others[0]} could be the label sheet: give one")
    return first


@transaction.atomic
def start_upload(batch: Import, folder: str) -> None:
    batch.save()
    title = f"Unpack files for {batch.corpus}"
    batch.job = jobs.enqueue(batch.corpus.lab, "unpack", title, batch=batch.pk, folder=folder)
    batch.save(update_fields=["job"])


def unpack_upload(work: Work, batch: int, folder: str) -> None:
    found = Import.objects.filter(pk=batch).first()
    if found and not found.files.exists():
        if not files.path(folder).exists():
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
    others = ImportFile.objects.filter(batch__corpus__lab=corpus.lab_id)
    for rows in (others, Recording.objects.filter(corpus__lab=corpus.lab_id)):
        digests -= {d for pair in rows.values_list("digest", "companion_digest") for d in pair}
    for digest in digests - {""}:
        files.remove(original_name(corpus.lab_id, digest))
    contents = (corpus.imports, corpus.actors, corpus.emotions, corpus.actions, corpus.scenarios)
    if not any(rows.exists() for rows in contents):
        corpus.delete()
