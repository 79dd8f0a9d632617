"""A release's own perception report. The study's stored one quotes raters and knows stimuli."""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from analysis.releases.snapshot import Progress, Snapshot
from analysis.reports import building
from analysis.reports.figures import draw
from analysis.reports.model import made_up_notice
from analysis.reports.perception import Basis, perception_report
from analysis.reports.procedure import procedure
from analysis.runs import SEED
from analysis.tables import as_ratings
from studies.models import Participant

MOST_FIGURES = 4  # as files of their own; the report holds all


def procedure_of(data: Snapshot) -> str:
    finished = data.study.participants.filter(
        state=Participant.State.FINISHED, pool__simulated=data.made_up["simulated"]
    )
    excluded, pools = finished.exclude(exclusion="").count(), data.ratings["pool"].nunique()
    return procedure(data.design, excluded, pools, data.shown is not None)


def write_report(
    folder: Path, data: Snapshot, title: str, progress: Progress
) -> tuple[dict[str, Any], list[dict[str, str]]]:
    """Of every released clip, validated or not. Returns its summary and the figures' files."""
    given = as_ratings(data.ratings.drop(columns=list(data.texts)), data.design)
    if not given.questions:  # only free text was asked for
        return {}, []
    basis = Basis(given, features=data.shown, procedure=procedure_of(data), seed=SEED)
    if given.label:
        flag = f"In the release's labels table, a validated clip has {data.settings.rule}."
        basis.remarks.append(flag)
    made_up = made_up_notice(**data.made_up)
    report = perception_report(basis, f"Perception report: {title}", made_up, progress)
    report.provenance["kinesphere"] = version("kinesphere")
    figures = []
    # Beside the draft, where the sweep finds what a killed build has left.
    with TemporaryDirectory(dir=folder.parent) as drawn:
        for done, figure in enumerate(report.figures):
            progress(done, len(report.figures))
            name = f"{figure.name}.svg"
            draw(figure, made_up, Path(drawn, name))
            if done < MOST_FIGURES:
                (folder / "figures").mkdir(exist_ok=True)
                shutil.copyfile(Path(drawn, name), folder / "figures" / name)
                figures.append({"file": f"figures/{name}", "title": figure.caption})
        building.write_file(report, building.PAGE, folder / building.PAGE, Path(drawn))
    return report.summary, figures
