"""What the lab has typed, on its way into a release."""

import re
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from analysis.releases.names import KnownNames
from analysis.releases.settings import ANSWERS, Settings
from analysis.releases.texts import free_texts
from labs.errors import InputError
from studies import languages
from studies.design import Design
from studies.models import Pool, Stimulus, Study, Trial

LEFT_OUT = "(Left out of the release.)"
_CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+"  # an e-mail address
    r"|(https?://|www\.)[^\s)>\]]+"
    r"|(?<!\w)(\+|\(?0)\d([ ()./-]{0,2}\d){6,}"  # a telephone number
)


def public_design(design: Design, settings: Settings) -> Design:
    """Without the texts and the details through which raters reach the lab's people."""
    if settings.consent_text:
        return design
    instructions = _CONTACT.sub("(…)", design.instructions)
    return design.changed(consent=LEFT_OUT, debriefing="", instructions=instructions)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _typed(study: Study, ratings: QuerySet[Trial], settings: Settings) -> dict[str, Any]:
    """Every text that would get in, by the place where it can be changed."""
    design, rated = public_design(study.plan, settings), ratings.order_by()
    stimuli = Stimulus.objects.filter(pk__in=rated.values("stimulus"))
    pools = Pool.objects.filter(pk__in=rated.values("participant__pool"))
    labels = stimuli.values_list(
        "segment__emotion__name", "segment__action__name", "segment__recording__actor__code"
    )
    emotions, actions, codes = ([row[at] for row in labels] for at in range(3))
    asked = [
        question.model_dump(exclude={"type"})
        for question in (*design.questions, *design.demographics)
    ]
    return {
        "The title": settings.title or study.title,
        "The description": settings.description,
        "The list of authors": settings.authors,
        "The lab's name": study.corpus.lab.name,
        "The DOI": settings.doi,
        **{
            f"The answer to “{Settings.model_fields[name].title}”": getattr(settings, name)
            for name in ANSWERS
        },
        "An emotion's label": emotions,
        "An action's label": actions,
        "An actor's code": codes,
        "A pool's name": [pool.name for pool in pools] if settings.pool_names else [],
        "A question": asked,
        "A condition": [factor.levels for factor in design.factors],
        "The consent or debriefing text": [design.consent, design.debriefing],
        "The text of the instructions": [design.instructions, design.context],
    }


def refuse_names(
    study: Study, simulated: bool, ratings: QuerySet[Trial], settings: Settings
) -> None:
    typed = _typed(study, ratings, settings)
    if study.approved_texts.exists():
        texts = free_texts(study, simulated)
        typed["An approved free text"] = [each.text for each in texts if each.approved]
    known = KnownNames(study, settings.not_names)
    ours = {LEFT_OUT, *map(str.strip, _strings(languages.texts(study.plan.language)["template"]))}
    for place, value in typed.items():
        for text in sorted(set(_strings(value)) - ours):
            if what := known.found_in(text):
                raise InputError(
                    f"{place} holds {what}. Change it or, if it names nobody there, list it "
                    "under the words that may appear (not_names)."
                )
