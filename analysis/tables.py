"""A study's rows as the data frames that the statistics take."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from analysis.perception.ratings import Question, Ratings
from analysis.vectors import FEATURES
from labs import files
from studies import questions as asked
from studies.design import Design
from studies.models import Participant, Stimulus, Trial
from studies.stimuli import shown_motions

_KEYS = {
    "rater": "participant",
    "clip": "stimulus",
    "position": "position",
    "segment": "stimulus__segment",
    "actor": "stimulus__segment__recording__actor__code",
    "intended": "stimulus__segment__emotion__name",
    "action": "stimulus__segment__action__name",
    "pool": "participant__pool__name",
}


def ratings_frame(ratings: QuerySet[Trial], design: Design, texts: bool = False) -> pd.DataFrame:
    """A row a rating, with its pool, conditions and answers. Free text only with `texts`."""
    factors = [factor.name for factor in design.factors]
    names = [column.name for column in design.columns()]
    names += [name for question in design.questions for name in question.text_names() if texts]
    fields = ratings.values_list(*_KEYS.values(), "item__condition", "answers")
    rows = [
        (*keys, *map(condition.get, factors), *map(answers.get, names))
        for *keys, condition, answers in fields.iterator()
    ]
    frame = pd.DataFrame(rows, columns=[*_KEYS, *factors, *names], dtype=object)
    return frame.astype({"rater": int, "clip": int, "position": int, "segment": int})


def _question(question: asked.Question, name: str) -> Question | None:
    if isinstance(question, asked.Text):
        return None
    key = f"answer:{question.key}"
    unsure = f"{key}_dont_know" * question.dont_know
    if isinstance(question, asked.Bipolar | asked.Slider):
        limits, ends = (question.POINTS[0], question.POINTS[-1]), (question.low, question.high)
        ordinal = isinstance(question, asked.Bipolar)
        return Question(name, "scale", {name: key}, limits, ends, ordinal, unsure)
    single = isinstance(question, asked.Single)
    columns = {value: key if single else f"answer:{column}" for column, value in question.items}
    other = (f"{key}_{suffix}" * question.other for suffix in ("other", "other_text"))
    return Question(
        name, question.type, columns, (1, 5), ("disagree", "agree"), True, unsure, *other
    )


def _names(questions: Iterable[asked.Question]) -> dict[str, str]:
    """By key: the prompt where it is short and its own, or else the key."""
    prompts = {question.key: question.prompt for question in questions}
    every = list(prompts.values())
    return {
        key: prompt if len(prompt) <= 40 and every.count(prompt) == 1 else key
        for key, prompt in prompts.items()
    }


def as_ratings(frame: pd.DataFrame, design: Design) -> Ratings:
    """From a `ratings_frame`. Answers' columns get a prefix, since users name them."""
    names = _names(design.questions)
    found = {
        question.key: _question(question, names[question.key]) for question in design.questions
    }
    label = found.pop(design.label_key, None)
    factors = {"Pool": "pool"} | {
        factor.name.capitalize(): factor.name for factor in design.factors
    }
    kept = {*_KEYS, *factors.values()}
    frame = frame.rename(columns=lambda name: name if name in kept else f"answer:{name}")
    first = design.first_ratings if design.allocation == "adaptive" else None
    others = [question for question in found.values() if question]
    return Ratings(frame.assign(source=frame["segment"]), label, others, factors, first)


def demographics_frame(ratings: QuerySet[Trial], design: Design) -> pd.DataFrame:
    """A row a rater. Free text stays out."""
    raters = Participant.objects.filter(pk__in=ratings.order_by().values("participant"))
    given = [answers or {} for answers in raters.values_list("demographics", flat=True)]
    names, columns = _names(design.demographics), {}
    for question in design.demographics:
        if isinstance(question, asked.Bipolar | asked.Slider):
            columns[names[question.key]] = pd.Series(
                [a.get(question.key) for a in given], dtype=float
            )
        elif not isinstance(question, asked.Text):
            chosen = [", ".join(question.chosen(answers)) if answers else "" for answers in given]
            columns[names[question.key]] = pd.Series(
                [each or None for each in chosen], dtype=object
            )
    return pd.DataFrame(columns)


def shown_features(stimuli: list[int], progress: Callable[[int, int], None]) -> pd.DataFrame | None:
    """Of each stimulus's motion as raters saw it; of a joined one, the mean of its trials."""
    rows = {}
    found = Stimulus.objects.select_related("corpus", "segment__recording").in_bulk(stimuli)
    with files.saving() as draft_of:
        for done, (pk, stimulus) in enumerate(sorted(found.items())):
            progress(done, len(found))
            name = f"labs/{stimulus.corpus.lab_id}/shown/{stimulus.key}-{FEATURES.version}.npy"
            if (kept := files.path(name)).exists():
                rows[pk] = np.load(kept)
            elif motions := shown_motions(stimulus):
                each = np.ma.masked_invalid([FEATURES.compute(motion) for motion in motions])
                rows[pk] = each.mean(axis=0).filled(np.nan)
                # Clips of the same content share a file.
                if not (draft := draft_of(name)).exists():
                    np.save(draft, rows[pk])
    return pd.DataFrame(np.array([*rows.values()]), [*rows], [*FEATURES.names]) if rows else None
