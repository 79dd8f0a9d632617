"""What a lab decides about a release. The Releases tab and the API fill the same object."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from analysis.releases.licences import Licence
from analysis.releases.rule import Rule
from studies.validated import Validated

Line = Annotated[str, Field(min_length=1, max_length=200)]
Answer = Annotated[str, Field(max_length=5000)]
# The datasheet's questions that only the lab can answer.
ANSWERS = ("purpose", "funding", "recording", "ethics", "limits", "contact")


class Settings(Validated):
    min_ratings: int = Field(
        default=Rule.min_ratings, title="Ratings that a validated clip needs", ge=1, le=100_000
    )
    min_agreement: float = Field(
        default=Rule.min_agreement,
        title="Share of its raters who must perceive the intended emotion",
        ge=0,
        le=1,
        description="From 0 to 1.",
    )

    title: str = Field(
        default="", title="Title", max_length=200, description="If empty, the study's."
    )
    description: Answer = Field(
        default="", title="Description", description="The counts and the rule are added to it."
    )
    authors: list[Line] = Field(
        default=[],
        title="Authors",
        max_length=200,
        description="One a line: a person as “Family name, Given names”, an organisation without "
        "a comma. If empty, the lab.",
    )
    licence: Licence = Field(
        default="restricted",
        title="Licence",
        description="A Creative Commons licence lets anyone who has the data pass them on, for "
        "good: no agreement or withdrawal reaches those copies.",
    )
    doi: str = Field(
        default="",
        title="DOI",
        max_length=200,
        description="If you have reserved one for this version. Kinesphere registers none.",
    )

    purpose: Answer = Field(default="", title="Why was the dataset made?")
    funding: Answer = Field(default="", title="Who paid for it?")
    recording: Answer = Field(default="", title="Who are the actors, and how were they recorded?")
    ethics: Answer = Field(default="", title="Which ethics review did it pass?")
    limits: Answer = Field(default="", title="What should it not be used for?")
    contact: Answer = Field(default="", title="Who maintains it, and how are they reached?")

    min_group: int = Field(
        default=10,
        title="Fewest raters in a demographic group or a pool",
        ge=5,
        le=1000,
        description="Smaller groups are merged.",
    )
    pool_names: bool = Field(default=False, title="Keep the pools' names, instead of numbers")
    consent_text: bool = Field(
        default=False,
        title="Include the consent and debriefing texts, with any contact details in them",
    )
    uploaded_videos: bool = Field(
        default=False, title="Include uploaded videos, which show the actors themselves"
    )
    not_names: list[Line] = Field(
        default=[],
        title="Words that may appear although an actor is called so",
        max_length=200,
        description="One a line: “joy” if an actor is called Joy, or an author who also acted.",
    )

    before_deadline: bool = Field(
        default=False,
        title="Publish now, although raters can still withdraw",
        description="A withdrawal ends this version, and copies already made cannot be recalled.",
    )

    @field_validator("doi")
    @classmethod
    def _bare_doi(cls, doi: str) -> str:
        doi = re.sub(r"(?i)^((https?://)?(dx\.)?doi\.org/|doi:\s*)", "", doi)
        if doi and not re.fullmatch(r"10\.[0-9]{4,9}/[-._;()/:+A-Za-z0-9]+", doi):
            raise ValueError("a DOI looks like 10.1234/abcd")
        return doi

    @field_validator("title", "authors")
    @classmethod
    def _on_one_line(cls, value: str | list[str]) -> str | list[str]:
        if isinstance(value, str):
            return " ".join(value.split())
        return list(dict.fromkeys(" ".join(each.split()) for each in value))

    @property
    def rule(self) -> Rule:
        return Rule(self.min_ratings, self.min_agreement)
