"""What the commands that work on loose files share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from labs.errors import InputError

if TYPE_CHECKING:
    from corpus.motion.model import Motion


def read(file: Path) -> "Motion":
    from corpus.motion.reading import read_file

    try:
        return read_file(file)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


@contextmanager
def writing(out: Path, sources: list[Path]) -> Iterator[Path]:
    """A draft that becomes `out` only when it is whole."""
    if out.is_dir():
        raise InputError(f"{out} is a folder: name a file")
    if out.resolve() in (source.resolve() for source in sources):
        raise InputError(f"{out} is an input too: name another file")
    if out.exists() and not out.is_file():  # such as /dev/stdout
        yield out
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=out.parent) as scratch:
        yield Path(scratch, out.name)
        Path(scratch, out.name).replace(out)
