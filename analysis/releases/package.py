"""Writing a release's folder from a snapshot, and validating it."""

import json
from pathlib import Path

from analysis.learning.scoring import Steps
from analysis.models import Release
from analysis.releases import citing, describing, documents, measuring, media, validating
from analysis.releases.changes import changes_since
from analysis.releases.datasheet import datasheet
from analysis.releases.groups import demographics
from analysis.releases.licences import LICENCES
from analysis.releases.reporting import write_report
from analysis.releases.sheets import sheets_of, write_parquet, write_sheet
from analysis.releases.snapshot import Snapshot
from analysis.reports.model import made_up_notice
from analysis.reports.wording import counted
from studies.design.file import export_design

STEPS = 7


def _description(release: Release, data: Snapshot) -> str:
    counts, notice = release.counts, made_up_notice(**data.made_up)
    facts = (
        f"{counted(counts['ratings'], 'rating')} of {counted(counts['clips'], 'clip')} of body "
        f"movement, by {counted(counts['raters'], 'rater')}."
    )
    if data.design.label_question:
        facts += f" Validated clips: {counts['validated']:,}. They have {data.settings.rule}."
    warning = notice and f"{notice}. This is no evidence on how people perceive emotion."
    return "\n\n".join(filter(None, [warning, data.settings.description, facts]))


def _groups(data: Snapshot, earlier: list[Release]) -> list[tuple[str, str, int]] | None:
    """None where subtracting an earlier version's table would describe only a few raters."""
    least, now = data.settings.min_group, set(data.raters)
    for each in filter(lambda release: release.counts.get("described"), earlier):
        if 0 < len(now ^ set(each.raters.values_list("pk", flat=True))) < least:
            return None
    return demographics(data.demographics, least)


def _json(content: object) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def write_package(
    folder: Path, release: Release, data: Snapshot, earlier: list[Release], steps: Steps
) -> None:
    """It also sets the unsaved release's `about` and `files`.

    `earlier` has the versions with the same kind of raters, the newest first.
    """
    folder.mkdir()
    tables, settings = sheets_of(data), data.settings
    for sheet in tables:
        write_sheet(folder, sheet, data.made_up)
        write_parquet(folder, sheet)
    steps.advance()
    media.write_stimuli(folder, data, steps.part())
    media.write_motion(folder, data, steps.part())
    summary, figures = write_report(folder, data, str(release), steps.part())
    baselines = measuring.baselines(data, steps.part())
    write_sheet(folder, baselines, data.made_up)
    namings = measuring.reidentification(data, steps.part())
    changes = changes_since(earlier[0] if earlier else None, data)
    groups = _groups(data, earlier)

    sheets, facts = [*tables, baselines], validating.facts_of(folder, {})
    lab, (name, url) = data.study.corpus.lab.name, LICENCES[settings.licence]
    faces = settings.uploaded_videos and bool(data.clips["filmed"].any())
    release.counts["described"] = len(data.raters) if groups else 0
    release.about = {
        "description": _description(release, data),
        "authors": settings.authors or [lab],
        "publisher": lab,
        "licence": {"id": settings.licence, "name": name, "url": url},
        "doi": settings.doi,
        "rule": str(settings.rule),
        "samples": media.write_samples(folder, data),
        "figures": figures,
        "contents": documents.contents(sheets, facts),
        "changes": changes.lines,
        "reidentification": measuring.risk(namings, faces),
    }
    release.about |= {"citation": citing.citation(release), "bibtex": citing.bibtex(release)}

    texts = {
        "README.md": documents.readme(release),
        "CODEBOOK.md": documents.codebook(release, sheets),
        "DATASHEET.md": datasheet(release, data, summary, baselines, namings, groups),
        "CHANGES.md": documents.history(release, changes, earlier),
        "LICENSE.txt": documents.licence(release),
        "CITATION.cff": citing.cff(release),
        "design.json": export_design(data.design),
        "datacite.json": _json(citing.datacite(release)),
        "datapackage.json": _json(describing.data_package(release, data, sheets, facts)),
        "croissant.json": _json(describing.croissant(release, tables, facts)),
    }
    for file, text in texts.items():
        (folder / file).write_text(text, "utf-8")
    facts = validating.facts_of(folder, facts)
    sums = "".join(f"{each['sha256']}  {each['name']}\n" for each in facts.values())
    (folder / validating.SUMS).write_text(sums)
    release.files = list(validating.facts_of(folder, facts).values())
    validating.validate(folder, sheets)
    steps.advance()
