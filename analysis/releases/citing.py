"""How a release is cited: as text, BibTeX, Citation File Format 1.2 and DataCite 4."""

import re
from typing import Any

import yaml

from analysis.models import Release
from analysis.releases import licences
from analysis.reports.model import slug

KEYWORDS = ["emotion", "body movement", "perception", "motion capture"]
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {c: f"\\{c}" for c in "&%$#_"}


def person(author: str, lab: str) -> tuple[str, str] | None:
    """The family and given names of someone written “Family, Given”. Others are organisations."""
    parts = [part.strip() for part in author.split(",")]
    return (parts[0], parts[1]) if len(parts) == 2 and all(parts) and author != lab else None


def address(doi: str) -> str:
    return f"https://doi.org/{doi}"


def citation(release: Release, page: str = "") -> str:
    """`page` is its address, which stands in for a DOI. The release's own files know none."""
    about = release.about
    text = (
        f"{'; '.join(about['authors'])} ({release.published_at.year}). {release.title} "
        f"(version {release.version}) [Data set]. {about['publisher'].rstrip('.')}."
    )
    return f"{text} {address(about['doi']) if about['doi'] else page}".rstrip()


def _tex(text: str) -> str:
    return re.sub(r"[\\~^{}&%$#_]", lambda found: _TEX[found[0]], text)


def bibtex(release: Release, page: str = "") -> str:
    about, year = release.about, release.published_at.year
    authors = [
        _tex(name) if person(name, about["publisher"]) else f"{{{_tex(name)}}}"
        for name in about["authors"]
    ]
    fields = {
        "author": " and ".join(authors),
        "title": f"{{{_tex(release.title)}}}",
        "year": year,
        "publisher": _tex(about["publisher"]),
        "note": f"Data set, version {release.version}",
        "doi": about["doi"],
        "url": "" if about["doi"] else page,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{slug(release.title)[:30].strip('-')}-{year}-v{release.version},\n{lines}}}"


def cff(release: Release) -> str:
    """The format names a licence only by an SPDX identifier or a web address."""
    about, licence = release.about, release.about["licence"]
    restricted = "" if licence["url"] else f" Its use is restricted: see {licences.FILE}."
    authors = [
        {"family-names": names[0], "given-names": names[1]}
        if (names := person(author, about["publisher"]))
        else {"name": author}
        for author in about["authors"]
    ]
    content = {
        "cff-version": "1.2.0",
        "message": f"If you use this dataset, please cite it as below.{restricted}",
        "type": "dataset",
        "title": release.title,
        "version": str(release.version),
        "date-released": release.published_at.date().isoformat(),
        "authors": authors,
        "abstract": about["description"],
        "keywords": KEYWORDS,
        **({} if restricted else {"license": licence["id"]}),
        **({"doi": about["doi"]} if about["doi"] else {}),
    }
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


def datacite(release: Release) -> dict[str, Any]:
    """The attributes of a DOI, as DataCite's REST API takes them."""
    about = release.about
    creators = [
        {"name": author, "nameType": "Personal", "familyName": names[0], "givenName": names[1]}
        if (names := person(author, about["publisher"]))
        else {"name": author, "nameType": "Organizational"}
        for author in about["authors"]
    ]
    licence = about["licence"]
    rights = {"rights": licence["name"]}
    if licence["url"]:
        rights |= {"rightsUri": licence["url"], "rightsIdentifier": licence["id"]}
        rights["rightsIdentifierScheme"] = "SPDX"
    return {
        **({"doi": about["doi"]} if about["doi"] else {}),
        "creators": creators,
        "titles": [{"title": release.title}],
        "publisher": {"name": about["publisher"]},
        "publicationYear": str(release.published_at.year),
        "types": {"resourceTypeGeneral": "Dataset", "resourceType": "Rated body movement"},
        "subjects": [{"subject": word} for word in KEYWORDS],
        "dates": [{"date": release.published_at.date().isoformat(), "dateType": "Issued"}],
        "version": str(release.version),
        "rightsList": [rights],
        "descriptions": [{"description": about["description"], "descriptionType": "Abstract"}],
        "schemaVersion": "http://datacite.org/schema/kernel-4",
    }
