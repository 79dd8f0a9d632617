"""Where participants come from. Each recruiter is one module here and one line in `RECRUITERS`."""

from typing import Any

from studies.models import Pool
from studies.recruiters.base import Recruiter
from studies.recruiters.invitations import Invitations
from studies.recruiters.link import Connect, Link, Sona
from studies.recruiters.open import Open
from studies.recruiters.prolific import Prolific

RECRUITERS: dict[str, type[Recruiter]] = {
    "prolific": Prolific,
    "sona": Sona,
    "connect": Connect,
    "link": Link,
    "invitations": Invitations,
    "open": Open,
}


def recruiter_of(pool: Pool) -> Recruiter:
    settings: dict[str, Any] = pool.settings
    return RECRUITERS[pool.recruiter].load(settings)
