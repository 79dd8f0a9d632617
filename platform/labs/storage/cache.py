"""This machine's copies of a bucket's files.

A copy's modification time is its entry's stamp, so it is the same on every machine. Its access
time is when the bucket last confirmed it.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from labs.storage import scratch
from labs.storage.base import CACHE, Entry
from labs.storage.folder import delete, walk

IN_USE_SECONDS = 60  # whoever was given its path may not have opened it yet
IDLE_SECONDS = 600  # so long can a file that was removed from the bucket stay on a machine's disk


def confirm(copy: Path, entry: Entry) -> bool:
    """Whether `copy` is of this version of the file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        # By descriptor, since a copy of another version may take the name at any moment.
        descriptor = os.open(copy, os.O_RDONLY)
        try:
            facts = os.fstat(descriptor)
            if (facts.st_size, facts.st_mtime_ns) == (entry.size, entry.stamp):
                os.utime(descriptor, ns=(time.time_ns(), entry.stamp))
                return True
        finally:
            os.close(descriptor)
    return False


class Cache:
    def __init__(self, root: Path, limit: int) -> None:
        self._root, self._limit, self._added = root, limit, 0
        self.files = root / CACHE / "files"
        # A job may read an upload's folder for hours, so these stay while the bucket has them.
        self.batches = root / CACHE / "batches"

    def add(self, copy: Path, entry: Entry, content: IO[bytes]) -> None:
        self._added += entry.size
        if self._added > self._limit // 20:
            self.trim()
        with scratch.folder(self._root) as drafts:
            draft = drafts / "copy"
            with draft.open("wb") as out:
                shutil.copyfileobj(content, out, 2**20)
                out.flush()
                os.fsync(out.fileno())
            os.utime(draft, ns=(time.time_ns(), entry.stamp))
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(copy)

    def drop(self, name: str) -> None:
        delete(self.files / name)
        delete(self.batches / name)

    def trim(self) -> None:
        """Delete abandoned drafts, idle copies, and the least recently used over the limit."""
        scratch.remove_abandoned(self._root)
        self._added, now = 0, time.time()
        copies = sorted((facts.st_atime, facts.st_size, name) for name, facts in walk(self.files))
        total = sum(size for _, size, _ in copies)
        for used, size, name in copies:
            if now - used < (IN_USE_SECONDS if total > self._limit else IDLE_SECONDS):
                break
            delete(self.files / name)
            total -= size
        for folder, _, _ in os.walk(self.files, topdown=False):
            with suppress(OSError):  # it is not empty
                if Path(folder).stat().st_mtime < now - IDLE_SECONDS:
                    Path(folder).rmdir()
