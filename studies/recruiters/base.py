"""What every recruiter answers: who has arrived, and how they leave."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from labs.codes import new_code
from labs.errors import InputError
from studies.models import Pool
from studies.validated import Validated

Outcome = Literal["completed", "no_consent", "incompatible", "screened_out", "failed_checks"]


class Refused(InputError):
    """A visitor cannot take part. The message is the key of the runner's words that say why."""


@dataclass(frozen=True)
class Arrival:
    worker: str = ""
    submission: str = ""


ANYONE = Arrival()


def identifier(params: Mapping[str, str], name: str) -> str:
    """An opaque id. A recruiter's own preview may leave its placeholder unfilled."""
    value = params.get(name, "").strip()
    if not re.fullmatch(r"[\w.@:+=/-]{1,200}", value, re.ASCII) or value[0] in "=+-@":
        raise Refused("bad_link")
    return value


class Recruiter(Validated):
    """Its fields are a pool's settings."""

    NAME: ClassVar[str]
    HOW: ClassVar[str]  # what the experimenter does with the link
    GUESSABLE: ClassVar[bool] = False  # one participant could work out the link of another

    def query(self) -> str:
        """What follows the pool's address in the link that the recruiter is given."""
        return ""

    def identify(self, pool: Pool, params: Mapping[str, str], address: str) -> Arrival:
        """Who came, by a link to `address` with these parameters."""
        raise NotImplementedError

    def admit(self, pool: Pool, network: str) -> None:
        """Refuse a newcomer from that network address, or let them pass."""

    def code(self, outcome: Outcome) -> str:
        return new_code() if outcome in ("completed", "failed_checks") else ""

    def exit_url(self, outcome: Outcome, worker: str) -> str:
        return ""
