"""Making a backup: a snapshot of the database, then the stored files as they were at that time."""

import io
import json
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.conf import settings
from django.utils import timezone

from kinesphere.backups import archive, dumping, schema, secret
from kinesphere.backups.archive import FILES, TABLES, Header, Progress, Table, Writer
from labs import files
from labs.errors import InputError
from labs.storage.base import Entry, Store
from labs.storage.holding import hold

ATTEMPTS = 3
_AHEAD, _SMALL = 8, 4 * 2**20  # files of up to so many bytes are asked of a bucket in advance

Content = tuple[int, IO[bytes]]  # with its size


@dataclass
class Totals:
    rows: int = 0
    files: int = 0


class _Lost(Exception):
    """A listed file has gone or changed, and no copy of it was kept."""


def back_up(target: Path, progress: Progress) -> Totals:
    """The database is taken as it is: a newer version may back it up before migrating it."""
    if target.exists():
        raise InputError(f"{target} exists already: choose another name")
    if target.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise InputError("a backup cannot lie among the stored files")
    for _ in range(ATTEMPTS):
        with suppress(_Lost):
            return _attempt(target, progress)
    raise InputError("stored files kept vanishing while they were copied: is the disk full?")


def _attempt(target: Path, progress: Progress) -> Totals:
    store, totals = files.store(), Totals()
    with (
        archive.writing(target) as out,
        tempfile.TemporaryFile("w+", dir=target.parent) as listing,
        hold(store) as held,
    ):
        with dumping.snapshot():
            tables = _write_header(out)
            # At once, since a file is stored before any row names it: later ones are not needed.
            size = 0
            for entry in store.under(""):
                if archive.is_data(entry.name):
                    print(json.dumps(entry), file=listing)
                    size += entry.size
            # The listing has missed those removed while it was made.
            kept = {entry.name.removeprefix(f"{held}/"): entry for entry in store.under(held)}
            for table, model in tables.items():
                for number, (piece, rows) in enumerate(dumping.pieces(model)):
                    out.add(f"{TABLES}{table}/{number:05}.parquet", piece)
                    totals.rows += rows
        listing.seek(0)
        listed = (Entry(*json.loads(line)) for line in listing)
        linked: dict[tuple[int, int], str] = {}
        done = 0
        for entry, (length, content) in _opened(store, held, _with_removed(kept, listed)):
            with closing(content):
                name = FILES + entry.name
                first = linked.setdefault((entry.inode, entry.stamp), name) if entry.inode else name
                if first == name:
                    out.copy(name, length, content)
                else:
                    out.link(name, first)
            totals.files += 1
            progress(done := done + entry.size, size)
    return totals


def _write_header(out: Writer) -> dict[str, schema.Model]:
    if not (migrations := schema.applied()):
        raise InputError(f"there is nothing to back up: {settings.HOME} has never been used")
    if not schema.are_known(migrations):
        raise InputError("the database is from a newer version of Kinesphere: upgrade first")
    tables = schema.models_at(migrations)
    header = Header(
        version=version("kinesphere"),
        created=timezone.now().isoformat(timespec="seconds"),
        migrations=migrations,
        tables={
            table: Table(columns=schema.columns(model), last_id=schema.last_id(model))
            for table, model in tables.items()
        },
        key_digest=secret.digest(settings.SECRET_KEY),
    )
    out.add(archive.HEADER, header.model_dump_json(indent=1).encode())
    if key := secret.made_here():
        out.add(archive.SECRET, f"{key}\n".encode())
    return tables


def _with_removed(kept: dict[str, Entry], listed: Iterable[Entry]) -> Iterator[tuple[Entry, str]]:
    """Each file with where it is now."""
    yield from ((entry, entry.name) for entry in listed if entry.name not in kept)
    yield from ((entry._replace(name=name), entry.name) for name, entry in kept.items())


def _open(store: Store, held: str, entry: Entry, place: str) -> Content:
    with suppress(FileNotFoundError):
        found, content = store.open(place)
        # One that was only written again, by a job that ran twice, has no earlier copy.
        if found.stamp == entry.stamp or not store.entry(f"{held}/{entry.name}"):
            return found.size, content
        content.close()
    try:
        found, content = store.open(f"{held}/{entry.name}")
    except FileNotFoundError:
        raise _Lost from None
    return found.size, content


def _opened(
    store: Store, held: str, wanted: Iterable[tuple[Entry, str]]
) -> Iterator[tuple[Entry, Content]]:
    def fetch(entry: Entry, place: str) -> tuple[Entry, Content]:
        size, content = _open(store, held, entry, place)
        with closing(content):
            return entry, (size, io.BytesIO(content.read()))

    waiting: deque[Future[tuple[Entry, Content]]] = deque()
    ahead = settings.BUCKET is not None
    with ThreadPoolExecutor(_AHEAD) as pool:
        for entry, place in wanted:
            if ahead and entry.size <= _SMALL:
                waiting.append(pool.submit(fetch, entry, place))
            else:
                yield entry, _open(store, held, entry, place)
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)
