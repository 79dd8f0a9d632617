"""What must happen to studies as time passes, whether or not anyone visits."""

from studies.models import Participant, Pool
from studies.running import payment, places


def sweep() -> None:
    busy = Participant.objects.filter(state=Participant.State.ACTIVE).values("pool")
    for pool in Pool.objects.filter(pk__in=busy).select_related("study"):
        places.release_lapsed(pool)
    payment.forget_workers()
