"""The ratings that analyses and releases may use."""

from django.db.models import BooleanField, ExpressionWrapper, IntegerField, Q, QuerySet
from django.db.models.expressions import RawSQL

from corpus.models import Consent
from studies.models import Participant, Role, Stimulus, Study, Trial

COMPLETE = Q(
    participant__state=Participant.State.FINISHED,
    role=Role.RATING,
    spare=False,
    rated_at__isnull=False,
)
VALID = COMPLETE & Q(participant__exclusion="")
# Django would read it from the trial. Only with this does a range, or an order, use the
# participants' index, in place of reading them all.
RATER = RawSQL("studies_participant.id", (), IntegerField())


def valid_ratings(with_excluded: bool = False) -> QuerySet[Trial]:
    """Of the clips under study, by participants who finished, and so met every check."""
    return Trial.objects.filter(COMPLETE if with_excluded else VALID)


def answered(study: Study | int) -> QuerySet[Trial]:
    """Every trial with answers, with `rater` and `valid`, but for actors who have withdrawn."""
    withdrawn = Stimulus.objects.filter(segment__recording__actor__consent=Consent.WITHDRAWN)
    trials = Trial.objects.filter(participant__study=study, rated_at__isnull=False)
    trials = trials.exclude(stimulus__in=withdrawn)
    return trials.annotate(rater=RATER, valid=ExpressionWrapper(VALID, BooleanField()))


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
