"""Prolific. We hold no API token: approvals and bonuses leave as files."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args

from django.conf import settings
from pydantic import Field, model_validator

from labs.codes import new_code
from studies.models import Pool
from studies.recruiters.base import Arrival, Outcome, Recruiter, Refused, identifier

if TYPE_CHECKING:
    from jwt import PyJWKClient

ISSUER = "https://www.prolific.com"
EXIT = "https://app.prolific.com/submissions/complete?cc="
PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")

Code = Annotated[str, Field(pattern="^[A-Za-z0-9_-]+$", max_length=40)]


@cache
def _keys(address: str) -> "PyJWKClient":
    from jwt import PyJWKClient

    return PyJWKClient(address, timeout=5)


def _verified(token: str, address: str) -> dict[str, str]:
    """The parameters that Prolific has signed for a link to `address`."""
    import jwt

    try:
        key = _keys(settings.PROLIFIC_KEYS_URL).get_signing_key_from_jwt(token).key
        options: Any = {"require": ["exp", "sub", "aud"], "verify_aud": False}
        claims = jwt.decode(token, key, ["RS256"], options, issuer=ISSUER, leeway=30)
    except jwt.PyJWTError:
        raise Refused("bad_link") from None
    # The audience is the study's link as it was given to Prolific, with or without its query.
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    signed = claims.get("prolific")
    ours = address in (str(each).split("?")[0] for each in audiences)
    if not ours or not isinstance(signed, dict):
        raise Refused("bad_link")
    return {"PROLIFIC_PID": str(signed.get("PROLIFIC_PID", "")), "SESSION_ID": str(claims["sub"])}


class Prolific(Recruiter):
    NAME = "Prolific"
    HOW = "Paste this address as the study's URL in Prolific, and add the codes below there."

    completed: Code = Field(default_factory=new_code, title="Code: completed")
    no_consent: Code = Field(default_factory=new_code, title="Code: no consent")
    incompatible: Code = Field(default_factory=new_code, title="Code: incompatible device")
    screened_out: Code = Field(default_factory=new_code, title="Code: screened out")
    failed_checks: Code = Field(default_factory=new_code, title="Code: failed attention checks")
    secure: bool = Field(
        default=False,
        title="Admit only links that Prolific has signed",
        description="For workspaces that have secure external URLs turned on.",
    )

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        outcomes = get_args(Outcome)
        if len({self.code(outcome).upper() for outcome in outcomes}) < len(outcomes):
            raise ValueError("each outcome needs a code of its own")
        return self

    def query(self) -> str:
        return "?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in PARAMETERS)

    def identify(self, pool: Pool, params: Mapping[str, str], address: str) -> Arrival:
        if self.secure:
            params = _verified(params.get("prolific_token", ""), address)
        return Arrival(identifier(params, "PROLIFIC_PID"), identifier(params, "SESSION_ID"))

    def code(self, outcome: Outcome) -> str:
        return str(getattr(self, outcome))

    def exit_url(self, outcome: Outcome, worker: str) -> str:
        return EXIT + self.code(outcome)
