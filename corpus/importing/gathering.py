"""Sorting a folder's files into motions, skeletons and sheets, and storing the originals."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from corpus import sheets
from corpus.importing.sources import walk
from corpus.models import Import, ImportFile
from corpus.storage import save_original
from labs import files

COMPANION = ".asf"
# Hashing, writing and flushing all release the interpreter's lock, so loads overlap.
LOADS_AT_ONCE = 4
LOAD_BYTES = 16 * 2**20

Load = list[tuple[ImportFile, bytes]]


@dataclass
class Gathered:
    rows: list[ImportFile] = field(default_factory=list)
    companions: list[ImportFile] = field(default_factory=list)  # never saved as rows
    sheets: dict[str, bytes] = field(default_factory=dict)
    ignored: Counter[str] = field(default_factory=Counter)

    @property
    def digests(self) -> set[str]:
        return {row.digest for row in (*self.rows, *self.companions)} - {""}


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _is_label_sheet(name: str) -> bool:
    return PurePosixPath(name).stem.lower() == "labels" and _suffix(name) in sheets.SUFFIXES


def gather(
    batch: Import, root: Path, progress: Callable[[int, int], None], found: Gathered, keep: bool
) -> None:
    """Fill `found`, which so also tells what was stored before an error."""
    waiting: deque[tuple[Future[None], int]] = deque()
    with ThreadPoolExecutor(LOADS_AT_ONCE) as pool:
        for load, size in _loads(_originals(batch, root, progress, found)):
            waiting.append((pool.submit(_store, batch.corpus.lab_id, load, keep), size))
            while sum(size for _, size in waiting) > LOADS_AT_ONCE * LOAD_BYTES:
                waiting.popleft()[0].result()
        for task, _ in waiting:
            task.result()


def _originals(
    batch: Import, root: Path, progress: Callable[[int, int], None], found: Gathered
) -> Iterator[tuple[ImportFile, bytes]]:
    from corpus.motion import reading
    from corpus.motion.synthetic.mark import is_synthetic

    def is_given(name: str) -> bool:
        return PurePosixPath(name).name == batch.sheet_name

    def wanted(name: str) -> bool:
        is_motion = _suffix(name) in (*reading.SUFFIXES, COMPANION)
        return is_motion or _is_label_sheet(name) or is_given(name)

    for source in walk(root, wanted, reading.MAX_BYTES, progress):
        name, data, suffix = source.name, source.data, _suffix(source.name)
        if source.error:
            found.rows.append(ImportFile(name=name, state="failed", reason=source.error))
        elif data is not None and (_is_label_sheet(name) or is_given(name)):
            found.sheets[name] = data
        elif data is None or (
            suffix in sheets.SUFFIXES and not reading.is_motion_table(data[:65536])
        ):
            found.ignored[suffix[:20] or "no suffix"] += 1
        else:
            row = ImportFile(name=name, synthetic=is_synthetic(data))
            (found.companions if suffix == COMPANION else found.rows).append(row)
            yield row, data


def _loads(originals: Iterable[tuple[ImportFile, bytes]]) -> Iterator[tuple[Load, int]]:
    load: Load = []
    size = 0
    for original in originals:
        load.append(original)
        size += len(original[1])
        if size >= LOAD_BYTES:
            yield load, size
            load, size = [], 0
    yield load, size


def _store(lab: int, load: Load, keep: bool) -> None:
    with files.saving() as draft_of:
        for row, data in load:
            row.digest = (
                save_original(lab, data, draft_of) if keep else hashlib.sha256(data).hexdigest()
            )
    load.clear()
