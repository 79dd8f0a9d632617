"""Filling an empty installation from a backup. If that fails, it is left empty."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from kinesphere.backups import loading, schema, secret, withdrawals
from kinesphere.backups.archive import FILES, SECRET, TABLES, Progress, Reader, is_data, table_of
from kinesphere.backups.writing import Totals
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.storage.base import BACKUPS

# While it is there, the stored files are those of a restore that was killed.
UNFINISHED = f"{BACKUPS}/restoring"
# A first start fills tables of these apps by itself, with a lab and its owner's invitation.
_STARTED = ("auth", "contenttypes", "sessions", "labs")
_FILES_AT_ONCE, _BYTES_AT_ONCE = 500, 256 * 2**20


@dataclass
class Restored(Totals):
    notes: list[str] = field(default_factory=list)
    withdrawn: int = 0  # people, whose withdrawals a later backup has shown
    known_until: str = ""


def restore(source: Path, progress: Progress) -> Restored:
    with source.open("rb") as file:
        if not file.seekable():
            raise InputError(f"{source} is read twice, so it must be a file and no pipe")
        backup = Reader(file, str(source))
        _require_empty()
        backup.verify(lambda done, total: progress(done, 2 * total))
        tables = _tables_of(backup)
        later = withdrawals.look_beside(source, backup.header)
        result, changed = Restored(known_until=later.until), False
        _remove_files()
        try:
            files.store().mark(UNFINISHED)
            result.files = _store_files(
                backup, lambda done, total: progress(total + done, 2 * total)
            )
            if changed := schema.applied() != sorted(backup.header.migrations):
                schema.drop()
                schema.migrate_to(backup.header.migrations)
            _load(backup, tables, result)
            changed = True
            call_command("migrate", verbosity=0, skip_checks=True)
            _resume_jobs()
            result.withdrawn = withdrawals.repeat(later)
            withdrawals.remove_unnamed()
        except BaseException:
            _remove_files()
            if changed:
                schema.drop()
            raise
    return result


def _stored() -> Iterator[str]:
    return (entry.name for entry in files.store().under("") if is_data(entry.name))


def _remove_files() -> None:
    for area in {name.split("/")[0] for name in _stored()} | {UNFINISHED}:
        files.store().remove(area)


def _require_empty() -> None:
    migrations = schema.applied()
    if not schema.are_known(migrations) or any(
        model._base_manager.exists()
        for model in schema.models_at(migrations).values()
        if model._meta.app_label not in _STARTED or model._meta.label == settings.AUTH_USER_MODEL
    ):
        raise InputError("this installation has data already: restore fills only an empty one")
    if any(_stored()) and not files.exists(UNFINISHED):
        place = "the bucket" if settings.BUCKET else settings.MEDIA_ROOT
        raise InputError(f"{place} has files already: restore fills only an empty installation")


def _release(text: str) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]{1,9}", text)[:3]]


def _tables_of(backup: Reader) -> dict[str, schema.Model]:
    header = backup.header
    newer = _release(header.version) > _release(version("kinesphere"))
    if newer or not schema.are_known(header.migrations):
        raise backup.damaged(
            f"is from a newer version of Kinesphere ({header.version[:20]}): upgrade first"
        )
    tables = schema.models_at(header.migrations)
    ours = {table: set(schema.columns(model)) for table, model in tables.items()}
    if not ours or ours != {table: set(each.columns) for table, each in header.tables.items()}:
        raise backup.damaged("has other tables than the migrations that it names would make")
    return tables


def _store_files(backup: Reader, progress: Progress) -> int:
    count, members = 0, backup.members(FILES)
    try:
        for first in members:
            with files.saving() as draft_of:
                drafts: dict[str, Path] = {}
                for member, content in chain([first], islice(members, _FILES_AT_ONCE)):
                    draft = drafts[member.name] = draft_of(member.name.removeprefix(FILES))
                    if member.islnk():
                        original = drafts.get(member.linkname)
                        os.link(original or files.path(member.linkname.removeprefix(FILES)), draft)
                    else:
                        with draft.open("xb") as out:
                            shutil.copyfileobj(content, out, 2**20)
                    count += 1
                    progress(member.offset, backup.size)
                    if member.offset + member.size - first[0].offset > _BYTES_AT_ONCE:
                        break
    except (FileExistsError, FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise backup.damaged("holds files whose names contradict each other") from None
    return count


def _load(backup: Reader, tables: dict[str, schema.Model], result: Restored) -> None:
    mended: Counter[str] = Counter()
    key = None
    with loading.replacing(tables):
        for member, content in backup.members():
            if member.name == SECRET:
                key = content.read(4096).decode(errors="replace").strip()
            elif member.name.startswith(TABLES):
                result.rows += loading.insert(tables[str(table_of(member))], content.read(), mended)
            elif member.name.startswith(FILES):  # they follow the tables
                break
        for table, model in tables.items():
            schema.count_on(model, backup.header.tables[table].last_id)
        if warning := secret.adopt(key, backup.header.key_digest):
            result.notes.append(warning)
        files.store().remove(UNFINISHED)
    result.notes += [
        f"{column}: {count:,} of its values held characters that PostgreSQL cannot store (NUL, or "
        "half of a surrogate pair). They are now U+FFFD."
        for column, count in mended.items()
    ]


def _resume_jobs() -> None:
    """Their workers and their messages belong to the installation that was backed up."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        jobs.hand_back(job)
    Job.objects.filter(state=Job.State.QUEUED).update(due_at=timezone.now())
