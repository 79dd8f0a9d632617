"""A column of a rating sheet, as words or as numbers."""

import math
import re
from collections.abc import Iterable

import pandas as pd

from corpus import numerals
from corpus.sheets import letters, plain
from labs.errors import InputError

DONT_KNOW = {"dontknow", "idontknow", "donotknow", "idonotknow", "dk", "notsure", "unsure"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "\u2014"}
_TICKS = {"true": 1, "yes": 1, "vrai": 1, "wahr": 1, "false": 0, "no": 0, "faux": 0, "falsch": 0}
_HUNDREDS = re.compile(r"-?[1-9]\d\d")


def word_key(text: str) -> str:
    """What the spellings of one word share."""
    return plain(text).casefold().removesuffix(".")


def as_words(cells: list[str], lines: list[int], codes: bool = False) -> pd.Series:
    """With NaN for what is missing, and one spelling, the commonest, for each word or code."""
    column = pd.Series(cells, lines, dtype=object)
    spelling: dict[str, str | None] = dict.fromkeys(_MISSING)
    chosen = {}
    for text in column.value_counts().index:
        key = numerals.unpadded(word_key(text)) if codes else word_key(text)
        chosen[text] = spelling.setdefault(key, plain(text))
    return column.map(chosen)


def decimal_marks(columns: Iterable[pd.Series]) -> set[str]:
    return numerals.decimal_marks(text for cells in columns for text in cells.dropna().unique())


def as_numbers(
    heading: str, cells: pd.Series, marks: set[str], wanted: bool = False, counts: bool = False
) -> pd.Series | None:
    """None for a column of words. "Don't know" is a missing number. `marks` are the sheet's."""
    texts = [text for text in cells.dropna().unique() if letters(text) not in DONT_KNOW]
    values = {text: _number(plain(text)) for text in texts}
    wrong = cells.isin([text for text, value in values.items() if not math.isfinite(value)])
    if not wanted and (not texts or wrong.sum() > cells.notna().sum() / 2):
        return None
    if wrong.any():
        line = int(wrong.index[wrong][0])
        raise InputError(
            f"line {line}: '{cells[line]}' under '{heading}' is no number: correct or empty it"
        )
    marks = numerals.decimal_marks(texts) or marks
    large = counts or any(map(_HUNDREDS.fullmatch, texts))
    for either in filter(None, map(numerals.EITHER.fullmatch, texts)):
        text, mark = either[0], either[1]
        if marks and mark not in marks:
            values[text] = float(text.replace(mark, ""))
        elif not marks and (large or mark == ","):
            raise InputError(
                f"line {(cells == text).idxmax()}: '{text}' under '{heading}' could be "
                f"{text.replace(mark, '')} or {values[text]:g}: save it without a thousands mark, "
                "or with a fourth decimal"
            )
    return cells.map(values).astype(float)


def _number(text: str) -> float:
    if (value := _TICKS.get(text.casefold(), numerals.number(text.rstrip("% ")))) is None:
        return math.nan
    return value / 100 if text.endswith("%") else value
