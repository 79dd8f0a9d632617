"""Each clip's labels, and what the validation rule keeps."""

from typing import Any

import pandas as pd
from django.db.models import QuerySet

from analysis.perception.labels import consensus, soft_labels
from analysis.releases.groups import public_pools
from analysis.releases.rule import Rule
from analysis.releases.settings import Settings
from analysis.tables import as_ratings, ratings_frame
from studies.design import Design
from studies.models import Trial


def share_columns(design: Design) -> dict[str, str]:
    """The columns of the soft label, each with its emotion."""
    items = design.label_question.items if design.label_question else []
    return {column.replace(design.label_key, "share", 1): label for column, label in items}


def pooled(ratings: QuerySet[Trial], design: Design, settings: Settings) -> pd.DataFrame:
    """The ratings in the order of arrival, with their pools as a release has them."""
    frame = ratings_frame(ratings, design, texts=True)
    names = public_pools(frame, settings.min_group, settings.pool_names)
    return frame.assign(pool=frame["pool"].map(names))


def labels_of(ratings: pd.DataFrame, design: Design, rule: Rule) -> pd.DataFrame:
    """Indexed by clip. The order of arrival decides the first ratings of an adaptive study."""
    known = ["clip", "actor", "intended", "action"]
    known += [factor.name for factor in design.factors if factor.name != "context"]
    first = ratings[known].drop_duplicates("clip")
    labels = first.set_index(pd.Index(first["clip"].to_numpy())).sort_index()
    labels["ratings"] = ratings["clip"].value_counts()
    given = as_ratings(ratings, design)
    if given.label:
        shares = soft_labels(given, given.label)
        labels = labels.join(consensus(given, given.label).drop(columns="ratings"))
        labels = labels.assign(**{name: shares[of] for name, of in share_columns(design).items()})
    return labels.assign(validated=rule.keeps(labels))


def kept_by(labels: pd.DataFrame, column: str) -> list[dict[str, Any]]:
    """For each value of a column: its `name`, `clips`, how many are `validated`, and `percent`."""
    groups = labels["validated"].groupby(labels[column].fillna("(unknown)").to_numpy())
    return [
        {
            "name": name,
            "clips": len(flags),
            "validated": int(flags.sum()),
            "percent": round(100 * flags.mean()),
        }
        for name, flags in groups
    ]


def kept(ratings: QuerySet[Trial], design: Design, settings: Settings) -> dict[str, Any]:
    """What a release would flag as validated: in all, by emotion and by actor."""
    if design.label_question:
        design = design.model_copy(update={"questions": [design.label_question]})
    labels = labels_of(pooled(ratings, design, settings), design, settings.rule)
    return {
        "clips": len(labels),
        "validated": int(labels["validated"].sum()),
        "emotions": kept_by(labels, "intended"),
        "actors": kept_by(labels, "actor"),
    }
