"""A release's folder: its tables, a Frictionless description, a README and checksums."""

import hashlib
import json
from pathlib import Path
from typing import Any

from frictionless import Package

from analysis.releases.contents import Sheet
from labs.errors import InputError
from labs.spreadsheets import write_csv

DESCRIPTOR = "datapackage.json"


def _facts(file: Path) -> dict[str, Any]:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return {"name": file.name, "bytes": file.stat().st_size, "sha256": digest}


def _write_sheet(folder: Path, sheet: Sheet) -> dict[str, Any]:
    file, names = folder / f"{sheet.name}.csv", [field["name"] for field in sheet.fields]
    with file.open("w", encoding="utf-8", newline="") as out:
        write_csv(out, names, sheet.frame[names].itertuples(index=False, name=None))
    schema: dict[str, Any] = {"fields": sheet.fields, "primaryKey": sheet.key}
    if sheet.name != "labels":
        labels = {"resource": "labels", "fields": ["clip"]}
        schema["foreignKeys"] = [{"fields": ["clip"], "reference": labels}]
    facts = _facts(file)
    return {
        "name": sheet.name,
        "path": file.name,
        "description": sheet.description,
        "format": "csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ","},
        "bytes": facts["bytes"],
        "hash": f"sha256:{facts['sha256']}",
        "schema": schema,
    }


def write_package(folder: Path, sheets: list[Sheet], about: dict[str, Any]) -> list[dict[str, Any]]:
    """Write and validate it, and list its files. `about` holds the descriptor's other keys."""
    folder.mkdir()
    resources = [_write_sheet(folder, sheet) for sheet in sheets]
    descriptor = json.dumps({**about, "resources": resources}, indent=1, ensure_ascii=False)
    (folder / DESCRIPTOR).write_text(descriptor, encoding="utf-8")
    report = Package.from_descriptor(json.loads(descriptor), basepath=str(folder)).validate()
    if not report.valid:
        raise InputError(f"The release is not valid: {report.flatten(['message'])[0][0]}")
    listing = "".join(f"- {sheet.name}.csv: {sheet.description}.\n" for sheet in sheets)
    readme = (
        f"# {about['title']}, version {about['version']}\n\n{about['description']}\n\n{listing}"
        f"- {DESCRIPTOR}: what each column means, and how the release was made.\n"
        "- SHA256SUMS: check the files with `sha256sum -c SHA256SUMS`.\n"
    )
    (folder / "README.md").write_text(readme, encoding="utf-8")
    listed = [_facts(file) for file in sorted(folder.iterdir())]
    sums = folder / "SHA256SUMS"
    sums.write_text("".join(f"{file['sha256']}  {file['name']}\n" for file in listed))
    return [*listed, _facts(sums)]
