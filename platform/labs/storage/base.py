"""What a folder and a bucket have in common."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple, Protocol

UPLOADS = "uploads"
BACKUPS = "backups"
# These three lie on each machine's own disk, whatever the storage.
SCRATCH = "scratch"
CACHE = "cache"
LOCKS = "locks"

STALE_SECONDS = 7 * 24 * 3600


class StorageError(OSError):
    """A full disk or a bucket that does not answer: the machine's trouble, and not a file's."""

    def __str__(self) -> str:
        return str(self.strerror)


@dataclass(frozen=True)
class Address:
    bucket: str
    prefix: str  # empty, or ending in a slash
    endpoint: str
    region: str
    access_key: str = field(repr=False)
    secret_key: str = field(repr=False)
    cache_bytes: int


class Entry(NamedTuple):
    name: str
    size: int
    stamp: int  # when it was written, in nanoseconds; another content has another stamp
    inode: int = 0  # only where the file has several names


class Store(Protocol):
    def path(self, name: str) -> Path: ...

    def exists(self, name: str) -> bool: ...

    def missing(self, names: Collection[str]) -> set[str]: ...

    def under(self, name: str) -> Iterator[Entry]:
        """The files in a folder, at any depth and in any order."""

    def entry(self, name: str) -> Entry | None:
        """None for a folder too."""

    def open(self, name: str) -> tuple[Entry, IO[bytes]]:
        """A file's content, past any cache. It is one version's, whatever happens meanwhile."""

    def put(self, drafts: dict[str, Path]) -> None: ...

    def mark(self, name: str) -> None:
        """Write an empty file."""

    def copy(self, name: str, to: str) -> None: ...

    def remove(self, *names: str) -> None: ...

    def remove_stale(self) -> None: ...
