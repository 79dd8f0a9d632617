"""The archive: a plain tar file whose last member is the SHA-256 of every byte before it."""

import hashlib
import io
import json
import os
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tarfile import BLOCKSIZE, TarInfo
from typing import IO

from pydantic import BaseModel

from labs.errors import InputError
from labs.storage.base import BACKUPS, CACHE, LOCKS, SCRATCH
from labs.storage.folder import flush

FORMAT = 1
HEADER, SECRET, CHECKSUM = "kinesphere.json", "secret-key", "sha256"
TABLES, FILES = "tables/", "files/"
_UNSTORED = (SCRATCH, CACHE, LOCKS, BACKUPS)

_MAX_HEADER = 2**24  # bytes
_STRIDE = 2**20
_TRAILER = 4 * BLOCKSIZE

Progress = Callable[[int, int], None]


class Table(BaseModel):
    columns: list[str]
    last_id: int  # the highest ever given, which may be a deleted row's


class Header(BaseModel):
    format: int = FORMAT
    version: str
    created: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    key_digest: str


def _member(name: str, size: int, link: str = "") -> bytes:
    member = TarInfo(name)
    member.size, member.mode = size, 0o600
    if link:
        member.type, member.linkname = tarfile.LNKTYPE, link
    # GNU's format needs no second header for a name of up to 100 bytes, and has no limits.
    return member.tobuf(tarfile.GNU_FORMAT, "utf-8", "surrogateescape")


def _trailer(digest: str) -> bytes:
    return (_member(CHECKSUM, len(digest) + 1) + f"{digest}\n".encode()).ljust(_TRAILER, b"\0")


class Writer:
    """tarfile's own would remember every member."""

    def __init__(self, out: IO[bytes]) -> None:
        self._out, self._digest = out, hashlib.sha256()

    def _write(self, data: bytes) -> None:
        self._digest.update(data)
        self._out.write(data)

    def add(self, name: str, data: bytes) -> None:
        self.copy(name, len(data), io.BytesIO(data))

    def copy(self, name: str, size: int, content: IO[bytes]) -> None:
        self._write(_member(name, size))
        left = size
        while left:
            if not (block := content.read(min(left, _STRIDE))):
                raise InputError("a stored file was cut short while it was read")
            self._write(block)
            left -= len(block)
        self._write(bytes(-size % BLOCKSIZE))

    def link(self, name: str, to: str) -> None:
        self._write(_member(name, 0, to))

    def finish(self) -> None:
        self._out.write(_trailer(self._digest.hexdigest()))


@contextmanager
def writing(target: Path) -> Iterator[Writer]:
    """The archive takes its name when the block ends without error. Only its owner can read it."""
    try:
        descriptor, name = tempfile.mkstemp(".partial", f".{target.name[:50]}.", target.parent)
    except OSError as error:
        raise InputError(f"{target.parent}: {error.strerror}") from None
    try:
        with os.fdopen(descriptor, "wb", _STRIDE) as out:
            writer = Writer(out)
            yield writer
            writer.finish()
            out.flush()
            os.fsync(descriptor)
        Path(name).replace(target)
        flush(target.parent)
    finally:
        Path(name).unlink(missing_ok=True)


def is_data(name: str) -> bool:
    """Whether a stored file of this name belongs in an archive, and so may come out of one."""
    parts = name.split("/")
    plain = all(part not in ("", ".", "..") and len(os.fsencode(part)) < 256 for part in parts)
    return plain and "\0" not in name and parts[0].lower() not in _UNSTORED


class Reader:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self.size = file.seek(0, os.SEEK_END)
        self.header = self._header()

    def damaged(self, how: str = "is damaged or cut short") -> InputError:
        return InputError(f"{self._name} {how}")

    def members(self, prefix: str = "") -> Iterator[tuple[TarInfo, IO[bytes]]]:
        """In their order, each with its content. A link has none."""
        self._file.seek(0)
        try:
            with tarfile.open(fileobj=self._file, mode="r:", encoding="utf-8") as tar:
                while member := tar.next():
                    vars(tar)["members"].clear()
                    if member.name.startswith(prefix):
                        content = tar.extractfile(member) if member.isreg() else None
                        yield member, content or io.BytesIO()
        except tarfile.TarError:
            raise self.damaged() from None

    def _header(self) -> Header:
        self._file.seek(0)
        if self._file.read(len(HEADER) + 1) != f"{HEADER}\0".encode():
            raise self.damaged("is not a Kinesphere backup")
        try:
            for _, content in self.members():
                found = json.loads(content.read(_MAX_HEADER))
                if found["format"] > FORMAT:
                    raise self.damaged("is from a newer version of Kinesphere: upgrade first")
                return Header.model_validate(found)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError, tarfile.TarError):
            pass
        raise self.damaged()

    def verify(self, progress: Progress) -> None:
        self._file.seek(0)
        digest, left = hashlib.sha256(), self.size - _TRAILER
        while left > 0 and (block := self._file.read(min(left, _STRIDE))):
            digest.update(block)
            left -= len(block)
            progress(self.size - left, self.size)
        if self._file.read() != _trailer(digest.hexdigest()):
            raise self.damaged()
        last = ""
        for member, _ in self.members():
            if not self._is_safe(member):
                raise self.damaged(f"holds {member.name[:80]!r}, which has no place in a backup")
            last = member.name
        if last != CHECKSUM:
            raise self.damaged()

    def _is_safe(self, member: TarInfo) -> bool:
        if member.name.startswith(FILES):
            linked = member.linkname.startswith(FILES) and is_data(member.linkname[len(FILES) :])
            usable = member.type == tarfile.REGTYPE or (member.islnk() and linked)
            return usable and is_data(member.name[len(FILES) :])
        known = member.name in (HEADER, SECRET, CHECKSUM) or table_of(member) in self.header.tables
        return known and member.type == tarfile.REGTYPE and ".." not in member.name.split("/")


def table_of(member: TarInfo) -> str | None:
    return member.name.split("/")[1] if member.name.startswith(TABLES) else None
