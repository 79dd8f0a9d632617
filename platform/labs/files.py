"""Stored files, in a folder or a bucket. A file under its final name is whole; drafts lie apart."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from labs.storage import holding, scratch
from labs.storage.base import SCRATCH as SCRATCH
from labs.storage.base import UPLOADS as UPLOADS
from labs.storage.base import StorageError as StorageError
from labs.storage.base import Store
from labs.storage.folder import Folder

PAUSE_SECONDS = 60  # between sweeps of a bucket, which must not hold up that of the jobs

log = logging.getLogger(__name__)
_next_sweep = 0.0


def _root() -> Path:
    root: Path = settings.MEDIA_ROOT
    return root if isinstance(root, Path) else Path(root)


def store() -> Store:
    if settings.BUCKET is None:
        return Folder(_root())
    from labs.storage.bucket import bucket_at

    return bucket_at(settings.BUCKET, _root())


def path(name: str) -> Path:
    """A file or folder on this machine, to be read soon. It exists only if the stored one does.

    From a bucket it is fetched first, so ask `exists`, `size` or `listed` where those will do.
    """
    return store().path(name.rstrip("/"))


def exists(name: str) -> bool:
    return store().exists(name.rstrip("/"))


def missing(names: Collection[str]) -> set[str]:
    """Those of many files that are not stored."""
    return store().missing(names)


def size(name: str) -> int:
    if (entry := store().entry(name)) is None:
        raise FileNotFoundError("a stored file is missing")
    return entry.size


def listed(folder: str) -> dict[str, int]:
    """The sizes of a folder's files at any depth, in the order of their names within it."""
    folder = folder.rstrip("/")
    return {each.name[len(folder) + 1 :]: each.size for each in sorted(store().under(folder))}


@contextmanager
def saving() -> Iterator[Callable[[str], Path]]:
    """Yield a function from a file's or folder's name to a draft path, for the caller to write.

    The drafts take their names when the block ends without error, the last file last. Flushing
    many together is far cheaper than flushing each as it is written. A draft may be a hard link to
    what `path` gives.
    """
    drafts: dict[str, Path] = {}
    with scratch.folder(_root()) as folder:

        def draft_of(name: str) -> Path:
            return drafts.setdefault(name.rstrip("/"), folder / f"{len(drafts)}{Path(name).suffix}")

        yield draft_of
        if drafts:
            holding.keep(store(), drafts)
            store().put(drafts)


def remove(*names: str) -> None:
    """Files, or folders with all that is in them. From a bucket, many go faster together."""
    plain = [name.rstrip("/") for name in names]
    if not all(plain):
        raise ValueError("an empty name would mean every stored file")
    holding.keep(store(), plain)
    store().remove(*plain)


def remove_stale() -> None:
    """Clear away what killed processes have left, uploads never submitted, and idle copies."""
    global _next_sweep
    scratch.remove_abandoned(_root())
    if settings.BUCKET:
        if time.monotonic() < _next_sweep:
            return
        _next_sweep = time.monotonic() + PAUSE_SECONDS
    try:
        store().remove_stale()
        holding.remove_lapsed(store())
    except OSError:
        log.exception("the stored files could not be swept")
