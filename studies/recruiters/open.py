"""A link that anyone can follow."""

import time
from collections.abc import Mapping

from django.core.cache import cache
from django.utils.crypto import salted_hmac
from pydantic import Field

from studies.models import Pool
from studies.recruiters.base import ANYONE, Arrival, Recruiter, Refused

HOUR = 3600


class Open(Recruiter):
    NAME = "Open link"
    HOW = "Anyone with this address can take part. Each is given a completion code of their own."

    per_hour: int = Field(
        default=200,
        title="Participants an hour from one network address",
        ge=1,
        le=100_000,
        description="A class or a campus often shares one address. Each web process counts alone.",
    )

    def identify(self, pool: Pool, params: Mapping[str, str], address: str) -> Arrival:
        return ANYONE

    def admit(self, pool: Pool, network: str) -> None:
        if pool.simulated:
            return
        # Only a keyed digest, only in memory, and only for the hour.
        key = salted_hmac(pool.code, f"{network} {time.time() // HOUR}").hexdigest()
        cache.add(key, 0, 2 * HOUR)
        if cache.incr(key) > self.per_hour:
            raise Refused("busy")
