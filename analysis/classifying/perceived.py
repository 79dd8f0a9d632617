"""What a study's raters saw in each clip."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pandas as pd

from analysis.perception.labels import NONE, TIE, most_perceived
from labs.errors import InputError
from studies.models import Sequel, Study
from studies.ratings import ratings_of


@dataclass(frozen=True)
class Perceived:
    labels: dict[int, str] = field(default_factory=dict)  # by segment; "" for a tie, or for none
    offered: frozenset[str] = frozenset()
    simulated: bool = False

    def recognised(self, segment: int, intended: str) -> float:
        """1 or 0, or NaN if the raters had no chance to."""
        asked = segment in self.labels and intended in self.offered
        return float(self.labels[segment] == intended) if asked else float("nan")


def perceived_in(study: Study) -> Perceived:
    """By people or, if none has rated, by simulated raters.

    A segment has the ratings of every stimulus that shows it, alone or joined, in any condition.
    """
    if (question := study.plan.label_question) is None:
        raise InputError(f"The study “{study}” does not ask which emotion a clip shows.")
    simulated = not ratings_of(study, False).exists()
    sequels = defaultdict(list)
    joined = Sequel.objects.filter(stimulus__corpus=study.corpus_id)
    for stimulus, segment in joined.values_list("stimulus", "segment"):
        sequels[stimulus].append(segment)
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    ratings = ratings_of(study, simulated).values_list("stimulus", "stimulus__segment", "answers")
    for stimulus, first, answers in ratings.iterator():
        for segment in (first, *sequels[stimulus]):
            votes[segment].update(question.chosen(answers or {}))
    if not votes:
        raise InputError(f"The study “{study}” has no ratings yet.")
    options = [value for _, value in question.items]
    counts = [[each[option] for option in options] for each in votes.values()]
    names = [option.lower() for option in options]  # as the corpus has its emotions
    labels = most_perceived(pd.DataFrame(counts, list(votes), names)).replace([TIE, NONE], "")
    return Perceived(dict(zip(votes, labels, strict=True)), frozenset(names), simulated)
