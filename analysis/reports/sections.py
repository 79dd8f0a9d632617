"""Sections that several reports share."""

import pandas as pd

from analysis.perception.confusion import class_scores
from analysis.reports.model import Figure, Section, Table


def confusion_section(title: str, text: str, counts: pd.DataFrame, given: str) -> Section:
    """`given` names the columns, such as "Perceived"."""
    data = {
        "rows": list(counts.index),
        "columns": list(counts.columns),
        "counts": counts.to_numpy().tolist(),
        "given": given,
    }
    caption = f"{given} against intended emotion, in per cent of each row's clips."
    rows = [
        [label, int(row.clips), row.recall, None if pd.isna(row.precision) else row.precision]
        for label, row in class_scores(counts).iterrows()
    ]
    columns = ["Intended emotion", "Clips", "Recall", "Precision"]
    table = Table("Recall and precision", columns, rows, ["", ",d", ".0%", ".0%"])
    return Section(title, text, Figure("confusion", caption, data), table)
