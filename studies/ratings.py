"""The ratings that analyses and releases may use."""

from django.db.models import QuerySet

from corpus.models import Consent
from studies.models import Participant, Role, Study, Trial


def valid_ratings(with_excluded: bool = False) -> QuerySet[Trial]:
    """Of the clips under study, by participants who finished, and so met every check."""
    ratings = Trial.objects.filter(
        participant__state=Participant.State.FINISHED,
        role=Role.RATING,
        spare=False,
        rated_at__isnull=False,
    )
    return ratings if with_excluded else ratings.filter(participant__exclusion="")


def ratings_of(
    study: Study, simulated: bool, consent: Consent = Consent.LAB, with_excluded: bool = False
) -> QuerySet[Trial]:
    """People's ratings or simulated ones, never both, of actors with at least that consent.

    They come in the order in which they became valid. `item__condition` is each one's condition.
    """
    ratings = valid_ratings(with_excluded).filter(
        participant__study=study,
        participant__pool__simulated=simulated,
        stimulus__segment__recording__actor__consent__gte=consent,
    )
    return ratings.order_by("participant__finished_at", "pk")
