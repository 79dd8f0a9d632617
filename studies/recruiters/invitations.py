"""Links that each admit one person."""

from collections.abc import Mapping
from secrets import token_hex

from studies.models import Invitation, Pool
from studies.recruiters.base import Arrival, Recruiter, Refused, identifier

PARAMETER = "invitation"
MAX_AT_ONCE = 10_000


class Invitations(Recruiter):
    NAME = "Single-use invitations"
    HOW = "Make invitations, and send one to each person. Opening it again resumes their session."

    def identify(self, pool: Pool, params: Mapping[str, str], address: str) -> Arrival:
        code = identifier(params, PARAMETER)
        if not pool.invitations.filter(code=code).exists():
            raise Refused("bad_link")
        return Arrival(code)


def invite(pool: Pool, count: int) -> None:
    Invitation.objects.bulk_create(Invitation(pool=pool, code=token_hex(12)) for _ in range(count))
