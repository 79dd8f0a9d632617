"""Raters' free text. A release holds a text only if someone in the lab has approved that text."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction

from analysis.models.releases import ApprovedText
from corpus.models import Consent
from labs.codes import digest_of
from studies.design import Design
from studies.models import Study
from studies.ratings import ratings_of


@dataclass(frozen=True)
class FreeText:
    key: str
    column: str
    question: str
    text: str
    times: int
    approved: bool


def text_columns(design: Design) -> dict[str, str]:
    """Each one's question."""
    return {name: each.prompt for each in design.questions for name in each.text_names()}


def key_of(column: str, text: str) -> str:
    return digest_of(f"{column}\n{text}")


def approved_keys(study: Study) -> set[str]:
    return set(study.approved_texts.values_list("key", flat=True))


def free_texts(study: Study, simulated: bool) -> list[FreeText]:
    """The distinct texts among the ratings that could be released, the commonest first."""
    columns, approved = text_columns(study.plan), approved_keys(study)
    ratings = ratings_of(study, simulated, Consent.RELEASE).order_by()
    given = filter(None, ratings.values_list("answers", flat=True).iterator() if columns else ())
    counts = Counter(
        (column, text) for answers in given for column in columns if (text := answers.get(column))
    )
    return [
        FreeText(key := key_of(column, text), column, columns[column], text, times, key in approved)
        for (column, text), times in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    ]


@transaction.atomic
def review(study: Study, simulated: bool, read: Collection[str], approved: Collection[str]) -> None:
    """Of the texts whose keys were `read`, let in the `approved` and keep out the others."""
    there = {text.key for text in free_texts(study, simulated)} & set(read)
    study.approved_texts.filter(key__in=there - set(approved)).delete()
    rows = [ApprovedText(study=study, key=key) for key in there & set(approved)]
    ApprovedText.objects.bulk_create(rows, ignore_conflicts=True)
