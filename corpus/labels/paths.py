"""Which file a typed path means."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath

from corpus.numerals import unpadded
from corpus.sheets import plain

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
MAX_PATH = 1024  # characters

Parts = tuple[str, ...]


def archive_suffix(name: str) -> str:
    name = name.lower()
    return next(filter(name.endswith, ARCHIVES)) if name.endswith(ARCHIVES) else ""


def spellings(name: str) -> list[str]:
    """A file in an archive may be named without the archive, with it, or as if it were a folder."""
    *folders, file = name.split("/")
    without = [part for part in folders if not archive_suffix(part)]
    unpacked = [part[: len(part) - len(archive_suffix(part))] for part in folders]
    return list(dict.fromkeys("/".join([*way, file]) for way in (without, unpacked, folders)))


def _parts(path: str) -> Parts:
    *folders, file = plain(path).casefold().replace("\\", "/").split("/")
    return tuple(part.strip() for part in (*folders, unpadded(file)) if part not in ("", "."))


class FileIndex:
    """Finds files by paths that differ in case, slashes, leading folders or a missing suffix."""

    def __init__(self, digests: Mapping[str, str]) -> None:
        """`digests` has each file's name and a digest of its content."""
        self._spelt: dict[str, set[str]] = defaultdict(set)
        for name in digests:
            for spelling in spellings(name):
                self._spelt[spelling].add(name)

    @cached_property
    def _loosely(self) -> tuple[dict[Parts, set[str]], dict[Parts, set[str]]]:
        """Names by their whole paths, and by their ends. Most sheets never need these."""
        whole: dict[Parts, set[str]] = defaultdict(set)
        tails: dict[Parts, set[str]] = defaultdict(set)
        for spelling, names in self._spelt.items():
            bare = spelling.removesuffix(PurePosixPath(spelling).suffix)
            for parts in (_parts(spelling), _parts(bare)):
                whole[parts] |= names
                for skipped in range(1, len(parts)):
                    tails[parts[skipped:]] |= names
        return whole, tails

    def find(self, path: str) -> tuple[list[str], int]:
        """The files that fit `path` best, and how many of its folders they lack."""
        if exact := self._spelt.get(path):
            return sorted({path} & exact or exact), 0
        if not self._spelt or len(path) > MAX_PATH:
            return [], 0
        (whole, tails), parts = self._loosely, _parts(path)
        if found := whole.get(parts) or tails.get(parts):
            return sorted(found), 0
        for skipped in range(1, len(parts)):
            if found := whole.get(parts[skipped:]):
                return sorted(found), skipped
        return [], 0
