"""The terms on which a lab shares a study's releases."""

from typing import Any

from django.db.transaction import atomic

from analysis.models.sharing import Access, Sharing
from labs.errors import InputError
from studies.models import Study

STARTER = """\
These data come from people: actors who were recorded, and raters who judged them. In return for \
access to any version of the dataset, I agree that:

1. I will use the data only for research and teaching.
2. I will not try to identify an actor or a rater, by their movement or in any other way, nor link \
the data to anything that could identify them.
3. I will keep the data secure and will not pass them on. Colleagues who need them will sign for \
themselves.
4. I will tell the lab at once if I come to recognise someone, or if the data are lost or disclosed.
5. If a version is withdrawn because someone took back their consent, I will delete my copies of \
it, and use a later version for new work.
6. I will cite the dataset, with its version, wherever I report on it.
7. I will delete my copies when my access ends. These duties continue afterwards."""


def terms_of(study: Study) -> Sharing:
    """Unsaved, for a study that was never shared."""
    try:
        return study.sharing
    except Sharing.DoesNotExist:
        return Sharing(study=study, agreement=STARTER)


def locked_terms(study: int) -> Sharing:
    """Inside a transaction. Changes to one study's terms and grants then happen one at a time."""
    terms = Sharing.objects.select_for_update()
    return terms.get_or_create(study_id=study, defaults={"agreement": STARTER})[0]


@atomic
def set_terms(study: Study, **changes: Any) -> Sharing:
    terms = locked_terms(study.pk)
    for name, value in changes.items():
        setattr(terms, name, value)
    # Browsers send other line ends than scripts do, which must not void the signatures.
    terms.agreement = "\n".join(terms.agreement.strip().splitlines())
    if terms.access == Access.AGREEMENT and not terms.agreement:
        raise InputError("Access on agreement needs a text for people to sign.")
    terms.save()
    return terms
