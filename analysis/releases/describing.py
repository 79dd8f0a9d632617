"""A release as programs read it: a Frictionless data package and Croissant 1.0."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from analysis.models import Release
from analysis.releases import licences
from analysis.releases.citing import KEYWORDS, address, person
from analysis.releases.media import MOTION, STIMULI
from analysis.releases.sheets import Sheet
from analysis.releases.snapshot import Snapshot
from analysis.reports.model import slug
from analysis.runs import SEED
from analysis.vectors import FEATURES

Facts = Mapping[str, Mapping[str, Any]]  # by file: its bytes and sha256

_CROISSANT_TERMS = (
    "citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate "
    "separator source subField transform equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS.split()},
}
_TYPES = {
    "string": "sc:Text",
    "integer": "sc:Integer",
    "number": "sc:Float",
    "boolean": "sc:Boolean",
}
_ARCHIVED = {
    STIMULI: ("videos", "video/mp4", "*.mp4"),
    MOTION: ("motions", "text/plain", "*.bvh"),
}


def _resource(sheet: Sheet, facts: Facts) -> dict[str, Any]:
    schema: dict[str, Any] = {"fields": list(map(asdict, sheet.fields)), "primaryKey": sheet.key}
    if sheet.refers_to_clips:
        clips = {"resource": "clips", "fields": ["clip"]}
        schema["foreignKeys"] = [{"fields": ["clip"], "reference": clips}]
    path = f"{sheet.name}.csv"
    return {
        "name": sheet.name,
        "path": path,
        "description": sheet.description,
        "format": "csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True},
        "bytes": facts[path]["bytes"],
        "hash": f"sha256:{facts[path]['sha256']}",
        "schema": schema,
    }


def data_package(
    release: Release, data: Snapshot, sheets: list[Sheet], facts: Facts
) -> dict[str, Any]:
    about, licence = release.about, release.about["licence"]
    where = {"name": licence["id"], "path": licence["url"]}
    return {
        "name": slug(release.title),
        **({"id": address(about["doi"])} if about["doi"] else {}),
        "title": release.title,
        "version": str(release.version),
        "created": release.published_at.isoformat(timespec="seconds"),
        "description": about["description"],
        "keywords": KEYWORDS,
        "licenses": [
            {"title": licence["name"], **(where if licence["url"] else {"path": licences.FILE})}
        ],
        "contributors": [{"title": name, "role": "author"} for name in about["authors"]],
        **data.made_up,
        "provenance": {
            "kinesphere": version("kinesphere"),
            "features": {"set": FEATURES.name, "version": FEATURES.version},
            "rule": asdict(data.settings.rule),
            "min_group": data.settings.min_group,
            "seed": SEED,
            "sample_seed": data.study.selection.get("seed"),
            "inputs": facts["ratings.csv"]["sha256"],
        },
        "resources": [_resource(sheet, facts) for sheet in sheets],
    }


def _file(name: str, kind: str, facts: Facts) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": name,
        "name": name,
        "contentUrl": name,
        "contentSize": f"{facts[name]['bytes']} B",
        "encodingFormat": kind,
        "sha256": facts[name]["sha256"],
    }


def _records(sheet: Sheet) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{sheet.name}/{field.name}",
            "name": field.name,
            "description": field.description,
            "dataType": _TYPES[field.type],
            "source": {
                "fileObject": {"@id": f"{sheet.name}.parquet"},
                "extract": {"column": field.name},
            },
        }
        for field in sheet.fields
    ]
    return {
        "@type": "cr:RecordSet",
        "@id": sheet.name,
        "name": sheet.name,
        "description": sheet.description,
        "key": [{"@id": f"{sheet.name}/{name}"} for name in sheet.key],
        "field": fields,
    }


def croissant(release: Release, sheets: list[Sheet], facts: Facts) -> dict[str, Any]:
    """Its addresses are relative, so it loads from a downloaded folder."""
    about = release.about
    distribution = [_file(f"{s.name}.parquet", "application/x-parquet", facts) for s in sheets]
    for archive, (name, kind, pattern) in _ARCHIVED.items():
        if archive in facts:
            inside = {"containedIn": {"@id": archive}, "encodingFormat": kind, "includes": pattern}
            distribution.append(_file(archive, "application/zip", facts))
            distribution.append({"@type": "cr:FileSet", "@id": name, "name": name, **inside})
    creators = [
        {"@type": "sc:Person" if person(a, about["publisher"]) else "sc:Organization", "name": a}
        for a in about["authors"]
    ]
    own_terms = {
        "@type": "sc:CreativeWork",
        "name": about["licence"]["name"],
        "description": licences.RESTRICTED_TERMS,
    }
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": slug(release.title),
        "alternateName": release.title,
        "description": about["description"],
        **({"url": address(about["doi"])} if about["doi"] else {}),
        "version": f"{release.version}.0.0",
        "datePublished": release.published_at.date().isoformat(),
        "license": about["licence"]["url"] or own_terms,
        "creator": creators,
        "publisher": {"@type": "sc:Organization", "name": about["publisher"]},
        "citeAs": about["bibtex"],
        "keywords": KEYWORDS,
        "rai:personalSensitiveInformation": about["reidentification"],
        "distribution": distribution,
        "recordSet": list(map(_records, sheets)),
    }
