"""A release's README, codebook, list of changes and licence notice."""

from collections.abc import Collection

from analysis.models import Release
from analysis.releases import licences
from analysis.releases import markdown as md
from analysis.releases.changes import Changes
from analysis.releases.media import MOTION, STIMULI
from analysis.releases.sheets import Sheet
from analysis.reports.building import PAGE
from analysis.reports.model import made_up_notice

_KINDS = ("csv", "parquet")
_OTHERS = {
    STIMULI: "The videos as raters saw them, named in the clips table",
    MOTION: "The motion on one standard body, as BVH in centimetres with Y up",
    PAGE: "The perception report, on every clip and before any selection",
}
_ALWAYS = {
    "design.json": "The study's design, which Kinesphere can import",
    "README.md": "Where to start",
    "CODEBOOK.md": "What each column means",
    "DATASHEET.md": "How the data were made, and what they risk for the people in them",
    "CHANGES.md": "What changed from version to version",
    "LICENSE.txt": "What you may do with the data",
    "CITATION.cff": "How to cite them",
    "datapackage.json": "Frictionless metadata",
    "croissant.json": "Croissant metadata",
    "datacite.json": "DataCite metadata",
    "SHA256SUMS": "Checksums of all the other files",
}
_START = """\
```sh
sha256sum -c SHA256SUMS
```

```python
import pandas as pd

labels = pd.read_parquet("labels.parquet")
validated = labels[labels.validated]
```"""


def heading(what: str, release: Release) -> str:
    notice = made_up_notice(release.synthetic, release.simulated)
    return f"# {what}{md.text(release)}" + f"\n\n**{notice}.**" * bool(notice and what)


def contents(sheets: list[Sheet], names: Collection[str]) -> list[tuple[list[str], str]]:
    """The files outside folders, the data first, with what they hold. A table's two share a row."""
    tables = [
        ([name for kind in _KINDS if (name := f"{each.name}.{kind}") in names], each.description)
        for each in sheets
    ]
    others = {name: what for name, what in _OTHERS.items() if name in names} | _ALWAYS
    return tables + [([name], what) for name, what in others.items()]


def readme(release: Release) -> str:
    about = release.about
    listed = [(", ".join(names), what) for names, what in about["contents"]]
    listed.append(("samples/, figures/", "A few of the videos, and of the report's figures"))
    return md.page(
        heading("", release),
        md.text(about["description"]),
        "## Start",
        _START,
        "## Files",
        md.table(["File", "Holds"], listed),
        "## Licence and citation",
        licences.in_markdown(about["licence"]),
        md.text(about["citation"]),
        f"```bibtex\n{about['bibtex']}\n```",
    )


def codebook(release: Release, sheets: list[Sheet]) -> str:
    blocks = [
        heading("Codebook: ", release),
        "Tables are in UTF-8, and join on `clip`. An empty cell is a missing value; “don't know” "
        "leaves a question's other columns empty. A text that a spreadsheet would run as a formula "
        "starts with an apostrophe, in Parquet too. A rater perceived an emotion if they chose it, "
        "or rated it above “undecided”.",
    ]
    for sheet in sheets:
        columns = ([field.name, field.type, field.description] for field in sheet.fields)
        blocks += [
            f"## {sheet.name}",
            f"{sheet.description}. Rows: {len(sheet.frame):,}. Key: {', '.join(sheet.key)}.",
            md.table(["Column", "Type", "Meaning"], columns),
        ]
    return md.page(*blocks)


def history(release: Release, changes: Changes, earlier: list[Release]) -> str:
    blocks = [heading("Changes: ", release), f"## Version {release.version}"]
    blocks.append(md.bullets(changes.lines))
    blocks += [f"Clips {what}: {', '.join(codes)}" for what, codes in changes.clips.items()]
    for each in earlier:
        blocks += [f"## Version {each.version}", md.bullets(each.about.get("changes", []))]
    return md.page(*blocks)


def licence(release: Release) -> str:
    about, chosen = release.about, release.about["licence"]
    elsewhere = (
        f"Its legal text ({chosen['id']}): {chosen['url']}\n\n"
        "Please do not try to identify the actors or the raters."
    )
    return (
        f"{release}\nCopyright {release.published_at.year} {'; '.join(about['authors'])}\n\n"
        f"Licence: {chosen['name']}\n\n"
        f"{elsewhere if chosen['url'] else licences.RESTRICTED_TERMS}\n"
    )
