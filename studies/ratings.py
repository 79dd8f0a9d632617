"""The ratings that analyses and releases may use."""

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from corpus.models import Consent
from studies.models import Participant, Role, Stimulus, Study, Trial

_COMPLETE = Q(
    participant__state=Participant.State.FINISHED,
    role=Role.RATING,
    spare=False,
    rated_at__isnull=False,
)
VALID = _COMPLETE & Q(participant__exclusion="")


def valid_ratings(with_excluded: bool = False) -> QuerySet[Trial]:
    """Of the clips under study, by participants who finished, and so met every check."""
    return Trial.objects.filter(_COMPLETE if with_excluded else VALID)


def answered(study: Study | int) -> QuerySet[Trial]:
    """Every trial with answers, each with `valid`. Those of actors who have withdrawn stay out."""
    withdrawn = Stimulus.objects.filter(segment__recording__actor__consent=Consent.WITHDRAWN)
    trials = Trial.objects.filter(participant__study=study, rated_at__isnull=False)
    trials = trials.exclude(stimulus__in=withdrawn)
    return trials.annotate(valid=ExpressionWrapper(VALID, BooleanField()))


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
