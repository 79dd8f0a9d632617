"""Stored files in a folder."""

import os
import shutil
import stat
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

from labs.storage.base import CACHE, LOCKS, SCRATCH, STALE_SECONDS, UPLOADS, Entry

FLUSHES_AT_ONCE = 8
_UNSTORED = {SCRATCH, CACHE, LOCKS, "lost+found"}


def flush(target: Path) -> None:
    descriptor = os.open(target, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _flush_all(targets: list[Path]) -> None:
    """Flushes that wait together share the file system's commits."""
    if len(targets) == 1:
        flush(targets[0])
        return
    shares = [targets[at::FLUSHES_AT_ONCE] for at in range(min(len(targets), FLUSHES_AT_ONCE))]
    with ThreadPoolExecutor(FLUSHES_AT_ONCE) as pool:
        list(pool.map(lambda share: list(map(flush, share)), shares))


def delete(target: Path) -> None:
    if target.is_dir():
        shutil.rmtree(target, ignore_errors=True)
    else:
        with suppress(FileNotFoundError, NotADirectoryError):
            target.unlink()


def walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.stat_result]]:
    """Each file's name under `folder`, after `prefix`. Whatever vanishes meanwhile is left out."""
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
        for each in found:
            if each.is_dir():
                yield from walk(folder / each.name, f"{prefix}{each.name}/")
            else:
                with suppress(FileNotFoundError):
                    yield prefix + each.name, each.stat()


def _entry(name: str, facts: os.stat_result) -> Entry:
    return Entry(name, facts.st_size, facts.st_mtime_ns, facts.st_ino * (facts.st_nlink > 1))


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, name: str) -> Path:
        return self.root / name

    def exists(self, name: str) -> bool:
        return self.path(name).exists()

    def missing(self, names: Collection[str]) -> set[str]:
        return {name for name in names if not self.exists(name)}

    def under(self, name: str) -> Iterator[Entry]:
        for folder in [name] if name else {e.name for e in self.root.glob("[!.]*")} - _UNSTORED:
            if not name and (file := self.entry(folder)):
                yield file
            for found in walk(self.path(folder), f"{folder}/"):
                yield _entry(*found)

    def entry(self, name: str) -> Entry | None:
        try:
            facts = self.path(name).stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return _entry(name, facts) if stat.S_ISREG(facts.st_mode) else None

    def open(self, name: str) -> tuple[Entry, IO[bytes]]:
        file = self.path(name).open("rb")
        return _entry(name, os.fstat(file.fileno())), file

    def put(self, drafts: dict[str, Path]) -> None:
        inner = [each for draft in drafts.values() if draft.is_dir() for each in draft.rglob("*")]
        _flush_all([*drafts.values(), *inner])
        targets = {self.path(name): draft for name, draft in drafts.items()}
        folders = {target.parent for target in targets}
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        for target, draft in targets.items():
            draft.replace(target)
        for folder in folders:
            flush(folder)

    def mark(self, name: str) -> None:
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).touch()

    def copy(self, name: str, to: str) -> None:
        self.path(to).parent.mkdir(parents=True, exist_ok=True)
        self.path(to).hardlink_to(self.path(name))

    def remove(self, *names: str) -> None:
        for name in names:
            delete(self.path(name))

    def remove_stale(self) -> None:
        for batch in self.path(UPLOADS).glob("*"):
            with suppress(FileNotFoundError):  # its owner has just finished with it
                if batch.stat().st_mtime < time.time() - STALE_SECONDS:
                    delete(batch)
