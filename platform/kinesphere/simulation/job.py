"""A pilot as a job. A worker may have no way to the web server, so its raters need none."""

from analysis import runs
from kinesphere.simulation.browsers import Inside
from kinesphere.simulation.crowd import Crowd, send
from labs.working import Work
from studies.models import Pool


def pilot_job(
    work: Work, study: int, pool: int, careless: float, vanishing: float, raters: int | None
) -> None:
    """Fill the pilot's pool, and start its report."""
    current = Pool.objects.filter(pk=pool, study=study)
    if (pilot := current.first()) is None:
        return
    try:
        send(pilot, Inside(), Crowd(careless, vanishing, raters=raters), work.progress)
    except Exception:
        if current.exists():
            raise
        return  # the draft has changed under the raters, and has taken their pool with it
    runs.update_results(pilot.study, simulated=True)
