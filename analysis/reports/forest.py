"""How well a random forest recognises a corpus's emotions."""

from dataclasses import asdict

from analysis.learning.forest import ForestScore
from analysis.perception.confusion import confusion
from analysis.reports.model import Report
from analysis.reports.sections import confusion_section


def forest_report(score: ForestScore, intended: list[str], group: str, made_up: str) -> Report:
    """`group` is what the folds kept apart: "actor", or another label."""
    text = (
        f"A forest of {score.trees} trees on the 114 MLBNS features named the intended emotion of "
        f"{score.accuracy:.0%} of the corpus's {len(intended):,} clips. With each emotion weighted "
        f"alike that is {score.balanced_accuracy:.0%}, where chance is {score.chance:.0%}. Each "
        f"clip was judged by a forest that never saw its {group}, in {score.folds} folds over "
        f"{score.groups} {group}s."
    )
    if group != "actor":
        text += " Fewer than two actors are named, so the same people may be on both sides."
    if score.out_of_bag is not None:
        text += (
            f" Out of bag, with every {group} seen in training, it scores {score.out_of_bag:.0%}."
        )
    if score.single_group_classes:
        text += f" Shown by one {group} only, so never named rightly: "
        text += f"{', '.join(score.single_group_classes)}."
    counts = confusion(intended, score.predicted, score.classes)
    summary = {**asdict(score), "clips": len(intended), "grouped_by": group}
    del summary["predicted"]
    section = confusion_section("Recognition by a random forest", text, counts, "Predicted")
    return Report("Recognition by a random forest", [section], summary, made_up)
