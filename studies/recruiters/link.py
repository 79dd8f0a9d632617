"""Any service that puts an id in the link and takes people back at an address."""

import re
from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import quote

from pydantic import Field, field_validator

from studies.models import Pool
from studies.recruiters.base import Arrival, Outcome, Recruiter, identifier

_ADDRESS = r"^https://[^\s/{}]+(/\S*)?$"


class Link(Recruiter):
    NAME = "Another service"
    HOW = "Give the service this address, and have it put the participant's id at the end."
    PLACEHOLDER: ClassVar[str] = ""
    GUESSABLE = True

    parameter: str = Field(
        default="id",
        title="Parameter that holds the participant's id",
        pattern=r"^[\w-]+$",
        max_length=50,
    )
    completion_url: str = Field(
        default="",
        title="Completion address",
        max_length=500,
        description="Optional. It starts with https://, and {id} stands for the participant's id.",
    )

    @field_validator("completion_url")
    @classmethod
    def _secure(cls, url: str) -> str:
        if url and not re.match(_ADDRESS, url):
            raise ValueError("it must be a whole address that starts with https://")
        return url

    def query(self) -> str:
        return f"?{self.parameter}={self.PLACEHOLDER}"

    def identify(self, pool: Pool, params: Mapping[str, str], address: str) -> Arrival:
        return Arrival(identifier(params, self.parameter))

    def exit_url(self, outcome: Outcome, worker: str) -> str:
        """The address grants credit, so it is for those who finished, and never for screen-outs."""
        finished = worker and outcome in ("completed", "failed_checks")
        return self.completion_url.replace("{id}", quote(worker, safe="")) if finished else ""


class Sona(Link):
    NAME = "SONA"
    HOW = "Paste this address as the study's URL in SONA."
    PLACEHOLDER = "%SURVEY_CODE%"

    completion_url: str = Field(
        title="Client-side completion URL",
        min_length=1,
        max_length=500,
        description="As SONA shows it, ending in survey_code=XXXX.",
    )

    @field_validator("completion_url")
    @classmethod
    def _with_code(cls, url: str) -> str:
        url, found = re.subn(r"(?<=[?&]survey_code=)[^&]*", "{id}", url)
        if not found:
            raise ValueError("it lacks survey_code=, so SONA could not give credit")
        return url


class Connect(Link):
    NAME = "CloudResearch Connect"
    HOW = "Paste this address as the project's link. Connect adds the participant's id itself."
    GUESSABLE = False  # its ids are long and random

    parameter: str = Field(
        default="participantId",
        title="Parameter that holds the id",
        pattern=r"^[\w-]+$",
        max_length=50,
    )

    def query(self) -> str:
        return ""
