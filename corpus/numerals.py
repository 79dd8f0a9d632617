"""Numbers as people and their spreadsheets write them."""

import re
from collections.abc import Iterable

# 1,500 is a decimal in Paris, and not in London.
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"[-+]?(?:\d+[.,]\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_WHOLE = re.compile(r"([0-9]+)(?:[.,]0+)?")


def number(text: str) -> float | None:
    """None for a word. What could be `EITHER` is read as a decimal."""
    text = text.replace("\N{MINUS SIGN}", "-")
    if (grouped := _GROUPED.fullmatch(text)) and not EITHER.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        # Python would read the take 1_2 as twelve.
        return None if "_" in text else float(text.replace(",", "."))
    except ValueError:
        return None


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Which of point and comma are used where they can only be decimal marks."""
    sure = (text for text in texts if _DECIMAL.fullmatch(text) and not EITHER.fullmatch(text))
    return {mark for text in sure for mark in ".," if mark in text}


def unpadded(code: str) -> str:
    """One spelling of a number that names something. Excel saves 001 as 1, and pandas as 1.0."""
    whole = _WHOLE.fullmatch(code)
    return whole[1].lstrip("0") or "0" if whole else code
