"""The licences that a release can have."""

from typing import Literal

FILE = "LICENSE.txt"
RESTRICTED = "restricted"
# No wider than the starter agreement, and complete without one, as access can change later.
RESTRICTED_TERMS = """\
Whoever has these data from the lab may use them on these terms:

1. Use them only for research and teaching.
2. Do not try to identify an actor or a rater, or link the data to anything that could.
3. Do not pass them on or publish them, whole or in part. Others get them from the lab. You may \
publish results from which the data cannot be had again.
4. Delete your copies of a version that the lab has withdrawn.
5. Cite the dataset, with its version, wherever you report on it.

If you have signed a data-use agreement with the lab, it holds too, and prevails where the two \
differ. The data come with no warranty."""

_CC, _SITE = "Creative Commons", "https://creativecommons.org/"
# The name, and the address of the legal text. Those with an address go by their SPDX identifier.
LICENCES = {
    RESTRICTED: ("Restricted to research and teaching, with no passing on", ""),
    **{
        f"CC-{short}-4.0": (
            f"{_CC} {terms} 4.0 International",
            f"{_SITE}licenses/{short.lower()}/4.0/",
        )
        for short, terms in {
            "BY-NC": "Attribution-NonCommercial",
            "BY-NC-SA": "Attribution-NonCommercial-ShareAlike",
            "BY-NC-ND": "Attribution-NonCommercial-NoDerivatives",
            "BY": "Attribution",
            "BY-SA": "Attribution-ShareAlike",
        }.items()
    },
    "CC0-1.0": (f"{_CC} Zero 1.0 Universal", f"{_SITE}publicdomain/zero/1.0/"),
}
Licence = Literal[
    "restricted",
    "CC-BY-NC-4.0",
    "CC-BY-NC-SA-4.0",
    "CC-BY-NC-ND-4.0",
    "CC-BY-4.0",
    "CC-BY-SA-4.0",
    "CC0-1.0",
]


def in_markdown(licence: dict[str, str]) -> str:
    """Of a release's `about["licence"]`."""
    where = f"<{licence['url']}>" if licence["url"] else f"see [{FILE}]({FILE})"
    return f"{licence['name']}: {where}."
