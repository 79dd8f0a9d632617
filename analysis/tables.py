"""Database rows as data frames."""

import pandas as pd
from django.db.models import QuerySet

from studies.design import Design
from studies.models import Trial

_KEYS = {
    "rater": "participant",
    "clip": "stimulus",
    "position": "position",
    "segment": "stimulus__segment",
    "actor": "stimulus__segment__recording__actor__code",
    "intended": "stimulus__segment__emotion__name",
    "action": "stimulus__segment__action__name",
}


def ratings_frame(ratings: QuerySet[Trial], design: Design) -> pd.DataFrame:
    """A row a rating, with the design's columns and no free text."""
    names = [column.name for column in design.columns()]
    rows = [
        (*keys, *(answers[name] for name in names))
        for *keys, answers in ratings.values_list(*_KEYS.values(), "answers").iterator()
    ]
    frame = pd.DataFrame(rows, columns=[*_KEYS, *names], dtype=object)
    return frame.astype({"rater": int, "clip": int, "position": int, "segment": int})
