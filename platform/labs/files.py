"""Stored files. A file under its final name is whole and on disk; drafts lie apart."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

SCRATCH = "scratch"
UPLOADS = "uploads"
FLUSHES_AT_ONCE = 8
STALE_SECONDS = 7 * 24 * 3600


def path(name: str) -> Path:
    return Path(settings.MEDIA_ROOT, name)


def exists(name: str) -> bool:
    return path(name).exists()


def _flush(target: Path) -> None:
    descriptor = os.open(target, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _flush_all(targets: list[Path]) -> None:
    """Flushes that wait together share the file system's commits."""
    shares = [targets[at::FLUSHES_AT_ONCE] for at in range(min(len(targets), FLUSHES_AT_ONCE))]
    with ThreadPoolExecutor(FLUSHES_AT_ONCE) as pool:
        list(pool.map(lambda share: list(map(_flush, share)), shares))


@contextmanager
def saving() -> Iterator[Callable[[str], Path]]:
    """Yield a function from a file's or folder's name to a draft path, for the caller to write.

    The drafts take their names when the block ends without error. Flushing many together is far
    cheaper than flushing each as it is written.
    """
    path(SCRATCH).mkdir(parents=True, exist_ok=True)
    drafts: dict[Path, Path] = {}
    with tempfile.TemporaryDirectory(dir=path(SCRATCH)) as scratch:

        def draft_of(name: str) -> Path:
            return drafts.setdefault(path(name), Path(scratch, f"{len(drafts)}{Path(name).suffix}"))

        yield draft_of
        _flush_all(list(Path(scratch).rglob("*")))
        folders = {target.parent for target in drafts}
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        for target, draft in drafts.items():
            draft.replace(target)
        for folder in folders:
            _flush(folder)


def remove(name: str) -> None:
    target = path(name)
    if target.is_dir():
        shutil.rmtree(target, ignore_errors=True)
    else:
        target.unlink(missing_ok=True)


def remove_stale() -> None:
    """Clear away drafts of killed processes and uploads that were never submitted."""
    for area in (SCRATCH, UPLOADS):
        for entry in path(area).glob("*"):
            try:
                stale = entry.stat().st_mtime < time.time() - STALE_SECONDS
            except FileNotFoundError:  # its owner has just finished with it
                continue
            if stale:
                remove(f"{area}/{entry.name}")
