"""The files in a folder, with those inside its zip and tar archives."""

import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from corpus.labels.paths import MAX_PATH, archive_suffix
from labs.errors import InputError

MAX_FILES = 500_000
MAX_NESTING = 2  # an archive in an archive
MAX_EXPANSION = 200  # BVH shrinks 4 to 10 times
FREE_EXPANSION = 256 * 2**20  # what any archive may unpack to, however small it is
_STEPS = 1000  # of progress, which goes by bytes so that it moves within one large archive

# RuntimeError is zipfile's word for a password and for a method that it lacks. A ValueError or
# OverflowError comes of a name, size or offset that cannot be.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)
_DAMAGED = "the archive is damaged, cut short or has a password"


@dataclass(frozen=True)
class Source:
    name: str  # relative, with forward slashes; an archive counts as a folder
    data: bytes | None = None  # None where it was not wanted or could not be read
    error: str = ""  # an archive's error comes after its files, and puts them all in doubt


Entry = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, size, how to open it


def _plain(name: str) -> str:
    """As any database can hold it."""
    return name.replace("\\", "/").encode(errors="replace").decode().replace("\0", "")


class _Walk:
    def __init__(self, wanted: Callable[[str], bool], max_bytes: int) -> None:
        self._wanted, self._max_bytes = wanted, max_bytes
        self._allowance = 0
        self.position = 0  # bytes into the outermost archive

    def entry(self, entry: Entry, depth: int) -> Iterator[Source]:
        name, size, opener = entry
        parts = [part for part in _plain(name).split("/") if part not in ("", ".", "..")]
        if any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts):
            return
        name, is_archive = "/".join(parts), archive_suffix(name)
        if len(name) > MAX_PATH:
            yield Source(name[:MAX_PATH], error=f"its path is longer than {MAX_PATH:,} characters")
            return
        if not is_archive and not self._wanted(name):
            yield Source(name)
            return
        try:
            if size > self._max_bytes and (depth or not is_archive):
                raise InputError(f"it is larger than the limit of {self._max_bytes >> 20} MB")
            if is_archive and depth == MAX_NESTING:
                raise InputError(f"archives may lie {MAX_NESTING} deep at most")
            with opener() or io.BytesIO() as stream:
                if not is_archive:
                    yield Source(name, stream.read())
                elif depth:
                    yield from self._archive(name, io.BytesIO(stream.read()), depth)
                else:
                    self._allowance = FREE_EXPANSION + MAX_EXPANSION * size
                    yield from self._archive(name, stream, depth)
        except InputError as error:
            yield Source(name, error=str(error))
        except _DAMAGE as error:
            yield Source(name, error=_reason(error))

    def _archive(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Source]:
        members = _zip_members if archive_suffix(name) == ".zip" else _tar_members
        for member, size, opener in members(stream):
            self.position = self.position if depth else stream.tell()
            self._allowance -= size
            if self._allowance < 0:
                raise InputError(f"it unpacks to more than {MAX_EXPANSION} times its size")
            yield from self.entry((f"{name}/{member}", size, opener), depth + 1)


def _reason(error: Exception) -> str:
    cause = getattr(error, "strerror", None)
    return f"it cannot be read: {cause}" if cause else _DAMAGED


def _zip_name(member: zipfile.ZipInfo) -> str:
    """The archiver of macOS writes names in UTF-8 without the flag that says so."""
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    return member.filename


def _zip_members(stream: IO[bytes]) -> Iterator[Entry]:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if not member.filename.endswith("/"):  # `is_dir` fails on an empty name.
                yield _zip_name(member), member.file_size, partial(archive.open, member)


def _tar_members(stream: IO[bytes]) -> Iterator[Entry]:
    with tarfile.open(fileobj=stream) as archive:
        for member in archive:
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)
        # A compressed tar's checksum is tested only when the stream is read to its end.
        if archive.fileobj:
            archive.fileobj.read(2**24)


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"one import may hold {MAX_FILES:,} files at most")


def _size(path: Path) -> int | None:
    """None for a pipe or device. What is out of reach counts as a file, and fails when opened."""
    try:
        status = path.stat()
    except OSError:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _listed(root: Path, unreadable: Callable[[OSError], None]) -> list[Path]:
    """Linked folders are followed, each once."""
    if not root.exists():
        raise InputError(f"{root} does not exist")
    if root.is_file():
        return [root]
    found, seen = [], set()
    for folder, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names))
        found += [path for path in paths if _size(path) is not None]
        _check_count(len(found))
    return found


def walk(
    root: Path,
    wanted: Callable[[str], bool],
    max_bytes: int,
    progress: Callable[[int, int], None],
) -> Iterator[Source]:
    """Every file under `root`, one at a time. Only those with a `wanted` name are read."""
    closed: list[OSError] = []
    paths, state, count = _listed(root, closed.append), _Walk(wanted, max_bytes), 0
    for error in closed:
        if Path(error.filename) == root:
            raise error
        yield Source(
            _plain(Path(error.filename).relative_to(root).as_posix()), error=_reason(error)
        )
    sizes, passed = [_size(path) or 0 for path in paths], 0
    total = max(sum(sizes), 1)
    for path, size in zip(paths, sizes, strict=True):
        name = path.name if path == root else path.relative_to(root).as_posix()
        state.position = 0
        for source in state.entry((name, size, partial(_open, path)), 0):
            count += 1
            _check_count(count)
            progress(_STEPS * (passed + min(state.position, size)) // total, _STEPS)
            yield source
        passed += size


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
