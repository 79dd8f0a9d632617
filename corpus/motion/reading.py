"""Reading a motion file of any supported format into the canonical `Motion`."""

import importlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath

import numpy as np

from corpus.motion.limits import MAX_BYTES
from corpus.motion.model import Motion, MotionError
from labs.errors import InputError

__all__ = ["MAX_BYTES", "SUFFIXES", "companion_of", "is_motion_table", "read_file", "read_motion"]

# The module of `corpus.motion.formats` that reads each suffix. It is loaded at first use.
_FORMATS = {
    ".amc": "acclaim",
    ".bvh": "bvh",
    ".c3d": "c3d",
    ".csm": "csm",
    ".csv": "table",
    ".mvnx": "mvnx",
    ".ptd": "ptd",
    ".trc": "trc",
}
SUFFIXES = frozenset(_FORMATS)


def read_motion(
    data: bytes,
    name: str,
    *,
    companion: bytes | None = None,
    mapping_for: Callable[[str], Mapping[str, str] | None] | None = None,
) -> Motion:
    """Read a file's bytes, or raise `MotionError` with the reason.

    `name` gives only the suffix. `companion` is the ASF that an AMC needs. `mapping_for` takes the
    signature of an `UnsureMapping` and returns the answer that was saved for it, if any.
    """
    from corpus.motion.body import to_motion

    suffix = _suffix(name)
    _check_size(max(len(data), len(companion or b"")))
    if not data:
        raise MotionError("the file is empty")
    read = importlib.import_module(f"corpus.motion.formats.{_FORMATS[suffix]}").read
    # NaN stands for what is missing all the way through.
    with np.errstate(all="ignore"):
        try:
            capture = read(data, companion) if suffix == ".amc" else read(data)
        except InputError as error:
            raise MotionError(str(error)) from None
        return to_motion(capture, mapping_for)


def read_file(path: Path) -> Motion:
    """Read a file on disk, with its companion if it needs one."""
    suffix = _suffix(path.name)
    try:
        skeleton = _skeleton_near(path.absolute()) if suffix == ".amc" else None
        return read_motion(_load(path), path.name, companion=_load(skeleton) if skeleton else None)
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise MotionError(f"the file cannot be read: {reason}") from None


def companion_of(name: str, siblings: Iterable[str]) -> str | None:
    """The ASF for the AMC `name`, among relative paths, or None if there is none or it is unclear.

    In the AMC's folder, then in each one above, that is the ASF whose name starts the AMC's, as
    `02.asf` does `02_01.amc`, or else the only one. Last comes an ASF so named in any other folder.
    """
    motion = PurePosixPath(name)
    if motion.suffix.lower() != ".amc":
        return None
    skeletons = {path: PurePosixPath(path) for path in siblings if path.lower().endswith(".asf")}
    stem = motion.stem.lower()
    named = [
        path
        for path, parts in skeletons.items()
        if re.match(re.escape(parts.stem.lower()) + r"(?!(?<=\d)\d|(?<=[a-z])[a-z])", stem)
    ]
    for folder in motion.parents:
        here = [path for path, parts in skeletons.items() if parts.parent == folder]
        if matches := [path for path in here if path in named]:
            return max(matches, key=len)
        # `01.asf` is plainly another subject's skeleton than that of `02_01.amc`.
        if len(here) == 1 and not (skeletons[here[0]].stem.isdigit() and stem[0].isdigit()):
            return here[0]
    return named[0] if len(named) == 1 else None


def is_motion_table(head: bytes) -> bool:
    """Whether a CSV file that starts with `head` holds joint positions rather than labels."""
    from corpus.motion.formats.table import has_positions

    return has_positions(head)


def _suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".asf":
        raise MotionError("an ASF file is only a skeleton: give the AMC file that goes with it")
    if suffix not in SUFFIXES:
        raise MotionError(f"the file's name must end in one of {', '.join(sorted(SUFFIXES))}")
    return suffix


def _skeleton_near(path: Path) -> Path | None:
    near = [entry for folder in path.parents[:2] for entry in folder.glob("*.[aA][sS][fF]")]
    found = companion_of(path.as_posix(), [entry.as_posix() for entry in near])
    return Path(found) if found else None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise MotionError(f"the file is larger than {MAX_BYTES // 2**30} GB, which is the limit")


def _load(path: Path) -> bytes:
    _check_size(path.stat().st_size)
    return path.read_bytes()
