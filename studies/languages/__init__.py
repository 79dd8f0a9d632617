"""What participants read, in each language: the runner's words and the templates' texts."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}

Words = dict[str, str]


@cache
def texts(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))


def words(language: str) -> Words:
    return dict(texts(language)["runner"])
