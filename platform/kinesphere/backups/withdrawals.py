"""Keeping a restore from bringing back what people have withdrawn since the backup."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from django.db.models import Model

from analysis import erasing
from analysis.models import Release, Run
from corpus.models import Actor, Consent
from kinesphere.backups.archive import FILES, TABLES, Header, Reader, table_of
from labs import files
from labs.errors import InputError
from labs.models import Lab
from studies.models import Participant

_ACTOR = ("id", "corpus_id", "code")


@dataclass
class Later:
    """What the later backups of an installation know."""

    until: str  # when the last of them was made
    raters: set[str] = field(default_factory=set)  # the tokens of those who have withdrawn
    consent: dict[tuple[Any, ...], int] = field(default_factory=dict)


def _rows(backup: Reader, model: type[Model], *columns: str) -> Iterator[tuple[Any, ...]]:
    for member, content in backup.members():
        if member.name.startswith(FILES):  # they follow the tables
            return
        if member.name.startswith(TABLES) and table_of(member) == model._meta.db_table:
            piece = pq.ParquetFile(io.BytesIO(content.read())).read(columns, use_threads=False)
            yield from zip(*(piece.column(name).to_pylist() for name in columns), strict=True)


def _successors(source: Path, header: Header) -> list[tuple[str, Path]]:
    found = []
    for other in source.parent.glob("*"):
        with suppress(InputError, OSError):
            if other.is_file():
                with other.open("rb") as file:
                    its = Reader(file, other.name).header
                if its.key_digest == header.key_digest and its.created >= header.created:
                    found.append((its.created, other))
    return sorted(each for each in found if each[1] != source)


def look_beside(source: Path, header: Header) -> Later:
    """A damaged one counts as far as it can be read: it may be why an older one is restored."""
    later = Later(header.created)
    for created, other in _successors(source, header):
        with suppress(InputError, OSError, KeyError, pa.ArrowException), other.open("rb") as file:
            backup = Reader(file, other.name)
            people = _rows(backup, Participant, "token", "state")
            later.raters.update(token for token, state in people if state == "withdrawn")
            for *actor, consent in _rows(backup, Actor, *_ACTOR, "consent"):
                later.consent[tuple(actor)] = consent
            later.until = created
    return later


def repeat(later: Later) -> int:
    """Returns how many people it concerned. Nobody's consent is raised."""
    present = Participant.objects.exclude(state=Participant.State.WITHDRAWN)
    gone = [pk for pk, token in present.values_list("pk", "token") if token in later.raters]
    for pk in gone:
        erasing.withdraw_again(Participant.objects.get(pk=pk))
    lowered = {
        actor[0]: Consent(now)
        for *actor, then in Actor.objects.values_list(*_ACTOR, "consent")
        if (now := later.consent.get(tuple(actor), then)) < then
    }
    for pk, consent in lowered.items():
        erasing.record_consent(Actor.objects.filter(pk=pk), consent)
    return len(gone) + len(lowered)


def remove_unnamed() -> None:
    """Folders that were being written during the backup. No withdrawal would ever find them."""
    named = {run.file_name().rstrip("/") for run in Run.objects.only("lab", "folder")}
    named.update(Release.objects.filter(loss="").values_list("folder", flat=True))
    for lab in Lab.objects.values_list("pk", flat=True):
        for area in (f"labs/{lab}/runs", f"labs/{lab}/releases"):
            inside = (name.partition("/") for name in files.listed(area))
            folders = {f"{area}/{folder}" for folder, _, rest in inside if rest}
            files.remove(*(folders - named))
