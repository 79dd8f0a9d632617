"""The ratings that analyses and releases may use."""

from django.db.models import QuerySet

from corpus.models import Consent
from studies.models import Study, Trial


def ratings_of(study: Study, simulated: bool, consent: Consent = Consent.LAB) -> QuerySet[Trial]:
    """People's ratings or simulated ones, never both, of actors with at least that consent."""
    return Trial.objects.filter(
        participant__pool__study=study,
        participant__pool__simulated=simulated,
        stimulus__segment__recording__actor__consent__gte=consent,
        rated_at__isnull=False,
    ).order_by("pk")
