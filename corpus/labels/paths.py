"""Which file a typed path means."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from corpus.numerals import unpadded
from corpus.sheets import plain

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
MAX_PATH = 1024  # characters

Parts = tuple[str, ...]


def archive_suffix(name: str) -> str:
    return next((suffix for suffix in ARCHIVES if name.lower().endswith(suffix)), "")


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
        self._whole: dict[Parts, set[str]] = defaultdict(set)
        self._tails: dict[Parts, set[str]] = defaultdict(set)
        for name in digests:
            for spelling in spellings(name):
                bare = spelling.removesuffix(PurePosixPath(spelling).suffix)
                for parts in (_parts(spelling), _parts(bare)):
                    self._whole[parts].add(name)
                    for skipped in range(1, len(parts)):
                        self._tails[parts[skipped:]].add(name)

    def find(self, path: str) -> tuple[list[str], int]:
        """The files that fit `path` best, and how many of its folders they lack."""
        parts = _parts(path) if len(path) <= MAX_PATH else ()
        if found := self._whole.get(parts) or self._tails.get(parts):
            exact = {path} & found or {name for name in found if path in spellings(name)}
            return sorted(exact or found), 0
        for skipped in range(1, len(parts)):
            if found := self._whole.get(parts[skipped:]):
                return sorted(found), skipped
        return [], 0
