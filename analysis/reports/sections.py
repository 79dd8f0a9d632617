"""Sections that several reports share."""

import pandas as pd

from analysis.perception.confusion import class_scores
from analysis.reports.model import Figure, Section, Table


def confusion_figure(name: str, counts: pd.DataFrame, given: str, unit: str = "clips") -> Figure:
    """`given` names the columns, such as "Perceived"."""
    data = {
        "rows": list(counts.index),
        "columns": list(counts.columns),
        "counts": counts.to_numpy().tolist(),
        "given": given,
    }
    caption = f"{given} against intended emotion, in per cent of each row's {unit}."
    return Figure(name, "confusion", caption, data)


def confusion_section(title: str, text: str, counts: pd.DataFrame, given: str) -> Section:
    scores = class_scores(counts).rename(columns=str.capitalize).rename_axis("Intended")
    caption = f"{given} against intended emotion, in clips"
    tables = [
        Table.of("recall-and-precision", "Recall and precision", scores, ".0%"),
        Table.of("confusion", caption, counts.rename_axis("Intended")),
    ]
    return Section(title, text, [confusion_figure("confusion", counts, given)], tables)
