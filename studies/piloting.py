"""Starting a pilot with simulated raters, whom `kinesphere.simulation` plays."""

from django.db import transaction
from django.db.models import QuerySet

from labs import jobs
from labs.models import Job
from studies import designing
from studies.models import Study

USUAL_SHARE = 0.1  # of careless raters, and of those who leave part-way
LARGEST_SHARE = 0.4  # of each, so that some are left to fill the pilot
MOST_RATERS = 1_000_000


def pilots(among: QuerySet[Job], study: Study) -> QuerySet[Job]:
    """The jobs of the pilot that the study has now."""
    pools = list(study.pools.filter(simulated=True).values_list("pk", flat=True))
    return among.filter(kind="pilot", params__pool__in=pools)


@transaction.atomic
def start_pilot(study: Study, careless: float, vanishing: float, raters: int | None = None) -> Job:
    """Send raters until the pilot is full, or so many have come. One pilot runs at a time."""
    pool = designing.pilot_pool(study)  # which locks the study
    crowd = {"careless": careless, "vanishing": vanishing, "raters": raters}
    return pilots(Job.objects.filter(state__in=Job.OPEN), study).first() or jobs.enqueue(
        study.corpus.lab, "pilot", f"Pilot {study}", study=study.pk, pool=pool.pk, **crowd
    )
