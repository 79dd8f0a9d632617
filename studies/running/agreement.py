"""How each rater's answers follow the others' from clip to clip."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from studies.design import Design
from studies.models import Study
from studies.ratings import COMPLETE, answered
from studies.trial_table import trial_table

if TYPE_CHECKING:
    import pandas as pd

FEWEST_OTHERS = 3  # who rated a clip, for it to count
_NO_SPREAD = 1e-9


def _scores(design: Design, ratings: "pd.DataFrame") -> Iterator["pd.Series[float]"]:
    """Each of `design.scores`, for all ratings. It follows from one column of few values."""
    blank = dict.fromkeys(column.name for column in design.columns())
    for column in design.columns():
        given, tables = ratings[column.name], defaultdict[str, dict[Any, float]](dict)
        for value in given.dropna().unique().tolist():
            answer = value if column.type == "string" else int(value)
            for name, score in design.scores({**blank, column.name: answer}).items():
                tables[name][value] = score
        yield from (given.map(table).astype(float) for table in tables.values())


def crowd_agreement(study: Study, simulated: bool, fewest_clips: int) -> dict[int, float]:
    """For each rater who can be judged, a correlation. The excluded are no part of the crowd."""
    import numpy as np
    import pyarrow as pa

    design = study.plan
    shown = ["stimulus", *(factor.name for factor in design.factors)]
    names = ["rater", "excluded", *shown, *(column.name for column in design.columns())]
    trials = answered(study).filter(COMPLETE, participant__pool__simulated=simulated)
    if not trials.exists():
        return {}
    batches = [batch.select(names) for batch in trial_table(study, trials).batches]
    ratings = pa.concat_tables(batches).to_pandas()
    ids, raters = np.unique(ratings["rater"], return_inverse=True)
    items = ratings.groupby(shown).ngroup().to_numpy()
    included, judged = (ratings["excluded"] == "").to_numpy(), np.zeros(len(ratings), bool)
    sums = np.zeros((6, len(ids)))
    for column in _scores(design, ratings):
        given, score = column.notna().to_numpy(), column.fillna(0).to_numpy()
        counts = given & included
        size = np.bincount(items, counts)[items] - counts
        summed = np.bincount(items, score * counts)[items] - score * counts
        if (usable := given & (size >= FEWEST_OTHERS)).any():
            usual = score[counts].mean()
            x, y = score[usable] - usual, summed[usable] / size[usable] - usual
            terms = (None, x, y, x * x, y * y, x * y)
            sums += [np.bincount(raters[usable], term, len(ids)) for term in terms]
            judged |= usable
    enough = np.bincount(raters, judged) >= fewest_clips
    n, x, y, xx, yy, xy = sums[:, enough]
    own, crowd, shared = xx - x * x / n, yy - y * y / n, xy - x * y / n
    varied = np.minimum(own, crowd) > _NO_SPREAD
    correlations = shared[varied] / np.sqrt((own * crowd)[varied])
    return dict(zip(ids[enough][varied].tolist(), correlations.tolist(), strict=True))
