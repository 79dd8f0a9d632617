"""The checks that a release passes before it is published. They read only what is on disk."""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from frictionless import Package
from pyarrow import parquet

from analysis.releases.media import MOTION, STIMULI
from analysis.releases.sheets import Sheet, read_sheet
from labs.errors import InputError

SUMS = "SHA256SUMS"
# frictionless reads cell by cell in Python. Arrow holds every row to the same schema.
FRICTIONLESS_ROWS = 500
_DATACITE = ("creators", "titles", "publisher", "publicationYear", "types")
_CFF = ("cff-version", "message", "title", "authors")
_CROISSANT = ("@context", "conformsTo", "name", "description", "license", "creator", "recordSet")


def facts_of(folder: Path, known: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each file's name, size and checksum, by name. Those that are `known` are not read again."""
    facts = dict(known)
    for file in filter(Path.is_file, folder.rglob("*")):
        if (name := file.relative_to(folder).as_posix()) not in facts:
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            facts[name] = {"name": name, "bytes": file.stat().st_size, "sha256": digest}
    return dict(sorted(facts.items()))


def _tables(folder: Path, sheets: list[Sheet]) -> Iterator[str]:
    tables = {sheet.name: read_sheet(folder, sheet) for sheet in sheets}
    clips = set(tables["clips"]["clip"].to_pylist())
    for sheet in sheets:
        table, twin = tables[sheet.name], folder / f"{sheet.name}.parquet"
        if table.column_names != [field.name for field in sheet.fields]:
            yield f"{sheet.name}.csv has other columns than its schema"
        if len(table) != len(sheet.frame):
            yield f"{sheet.name}.csv has lost rows"
        keys = table.select(sheet.key).drop_null().group_by(sheet.key, use_threads=False)
        if len(keys.aggregate([])) != len(table):
            yield f"the key of {sheet.name}.csv is empty or repeats"
        if sheet.refers_to_clips and set(table["clip"].unique().to_pylist()) != clips:
            yield f"{sheet.name}.csv and clips.csv list different clips"
        if twin.exists() and not parquet.read_table(twin, use_threads=False).equals(table):
            yield f"{twin.name} differs from {sheet.name}.csv"
    yield from _archives(folder, tables["clips"])


def _archives(folder: Path, clips: pa.Table) -> Iterator[str]:
    for name, column in ((STIMULI, "video"), (MOTION, "motion")):
        wanted = {each for cell in clips[column].drop_null().to_pylist() for each in cell.split()}
        held = []
        if (folder / name).exists():
            with zipfile.ZipFile(folder / name) as archive:
                held = archive.namelist()
        if sorted(held) != sorted(wanted):
            yield f"{name} does not hold the files that clips.csv names"


def _metadata(folder: Path) -> Iterator[str]:
    def read(name: str) -> Any:
        return (json.loads if name.endswith(".json") else yaml.safe_load)(
            (folder / name).read_text("utf-8")
        )

    required = {"datacite.json": _DATACITE, "CITATION.cff": _CFF, "croissant.json": _CROISSANT}
    for name, keys in required.items():
        content = read(name)
        yield from (f"{name} lacks {key}" for key in keys if not content.get(key))

    digests = {name: facts["sha256"] for name, facts in facts_of(folder, {}).items()}
    del digests[SUMS]
    package, croissant = read("datapackage.json"), read("croissant.json")
    listed = dict(line.split("  ")[::-1] for line in (folder / SUMS).read_text().splitlines())
    stated = [
        *((name, listed.get(name)) for name in listed | digests),
        *((each["path"], each["hash"].removeprefix("sha256:")) for each in package["resources"]),
        *((f["contentUrl"], f["sha256"]) for f in croissant["distribution"] if "contentUrl" in f),
    ]
    yield from (f"a checksum of {name} is wrong" for name, d in stated if digests.get(name) != d)

    for records in croissant["recordSet"]:
        sources = [field["source"] for field in records["field"]]
        columns = parquet.read_schema(folder / sources[0]["fileObject"]["@id"]).names
        if [source["extract"]["column"] for source in sources] != columns:
            yield f"croissant.json has the wrong columns for {records['name']}"

    for resource in package["resources"]:
        # All checked above. frictionless would read whole tables again for them.
        del resource["hash"], resource["bytes"]
        resource["schema"].pop("foreignKeys", None)
    report = Package.from_descriptor(package, basepath=str(folder)).validate(
        limit_rows=FRICTIONLESS_ROWS
    )
    yield from (message for (message,) in report.flatten(["message"]))


def validate(folder: Path, sheets: list[Sheet]) -> None:
    if fault := next(_tables(folder, sheets), "") or next(_metadata(folder), ""):
        raise InputError(f"The release is not valid: {fault}")
