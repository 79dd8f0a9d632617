"""Training a model to keep, and how far its probabilities can be trusted."""

from functools import partial

from analysis.learning import calibration
from analysis.learning.clips import Clips
from analysis.learning.methods import METHODS
from analysis.learning.saving import Recogniser
from analysis.learning.scoring import Floats, Progress, Steps, probabilities
from analysis.reports.learning import Options
from analysis.reports.learning.recognition import scored
from analysis.reports.model import Figure, Report, Section, Table


def train(clips: Clips, options: Options, progress: Progress) -> tuple[Recogniser, Report]:
    make, folds = partial(METHODS[options.method].make, options.seed, options.trees), clips.folds
    steps, unit = Steps(2, progress), clips.grouping
    raw = probabilities(make, clips.table, folds, steps.part())
    found, power = (
        scored(clips, options, raw.argmax(axis=1)),
        calibration.best_power(raw, folds.truth),
    )
    text = (
        "The saved model is trained on all these clips. Its probabilities are sharpened or "
        f"softened by one number, fitted to its answers on unseen {unit}s. That never changes "
        "which emotion leads. They hold for recordings like these: the same actions, a like mix "
        "of emotions, and no emotion besides."
    )
    section = Section("Calibration", text)
    if len(folds.groups) > 2:
        scaled = calibration.calibrated_in_folds(make, clips.table, folds, raw, steps.part())
        _checked(section, found, clips, {"Before": raw, "Calibrated": scaled})
    else:
        section.text += f"\n\nChecking the calibration would need a third {unit}."
    found.title = f"Model: {options.name}"
    found.sections.append(section)
    model = make().fit(clips.table, folds.truth, folds.group)
    return Recogniser(model, power, folds.classes), found


def _checked(section: Section, found: Report, clips: Clips, stages: dict[str, Floats]) -> None:
    truth, lines, rows = clips.folds.truth, [], []
    for name, each in stages.items():
        said, met, counts = calibration.reliability(each, truth)
        lines.append({"name": name, "x": said, "values": met})
        rows += [[name, *row] for row in zip(said, met, counts, strict=True)]
    before, after = (calibration.calibration_error(each, truth) for each in stages.values())
    found.summary["calibration_error"] = after
    section.text += (
        f"\n\nWith that number fitted inside each training fold, the leading emotion's "
        f"probability is {100 * after:.1f} points from its hit rate on average; before "
        f"calibration it is {100 * before:.1f}."
    )
    caption = "How often the leading emotion is right, by its probability. The diagonal is ideal."
    section.figures.append(Figure("calibration", "reliability", caption, {"series": lines}))
    columns, formats = ["Stage", "Probability", "Right", "Clips"], ["", ".1%", ".1%", ",d"]
    section.tables.append(Table("calibration", "Hit rate by probability", columns, rows, formats))
