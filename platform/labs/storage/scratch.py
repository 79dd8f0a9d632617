"""Folders for drafts. Each is locked while in use, so a killed process's is known at once."""

import errno
import fcntl
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from labs.errors import InputError
from labs.storage.base import SCRATCH, StorageError
from labs.storage.folder import delete

YOUNG_SECONDS = 10  # it may not be locked yet
_NEARLY_FULL = 2**16  # bytes


@contextmanager
def _explaining_full_disk(root: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, StorageError):
        raise
    except Exception as error:
        # numpy and XlsxWriter, among others, do not pass the system's error number on.
        said = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        if said or (root.exists() and shutil.disk_usage(root).free < _NEARLY_FULL):
            text = "The disk for stored files is full. Free some space, and try again."
            raise StorageError(errno.ENOSPC, text) from error
        raise


@contextmanager
def folder(root: Path) -> Iterator[Path]:
    with _explaining_full_disk(root):
        (root / SCRATCH).mkdir(parents=True, exist_ok=True)
        made = Path(tempfile.mkdtemp(dir=root / SCRATCH))
    try:
        with _explaining_full_disk(root), (made / "lock").open("wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield made
    finally:
        shutil.rmtree(made, ignore_errors=True)


def remove_abandoned(root: Path) -> None:
    for made in (root / SCRATCH).glob("*"):
        with suppress(BlockingIOError, FileNotFoundError):
            if made.stat().st_mtime < time.time() - YOUNG_SECONDS:
                with (
                    suppress(FileNotFoundError, NotADirectoryError),
                    (made / "lock").open() as lock,
                ):
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                delete(made)
