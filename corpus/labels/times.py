"""Times as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from corpus import numerals
from labs.errors import InputError

SECONDS, MILLISECONDS, FRAMES = "seconds", "milliseconds", "frames"
UNITS = {
    SECONDS: ("s", "sec", "secs", "second", "seconds"),
    MILLISECONDS: ("ms", "msec", "millisecond", "milliseconds"),
    FRAMES: ("frame", "frames"),
}

# A workbook's time cell may come with the day on which its calendar starts.
_CLOCK = re.compile(r"(?:(?:1899|1900|1904)-\d\d-\d\d )?(?:(\d+):)?(\d+):(\d\d?(?:[.,]\d+)?)")
_NUMBER = re.compile(r"\+?([\d.,'\u2019 ]*\d[.,]?(?:e[-+]?\d\d?)?) ?([a-z]*)")
_LONGEST = 40


def _typed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower() if len(text) <= _LONGEST else ""


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Which of point and comma a sheet uses where they can only be decimal marks."""
    found = (_NUMBER.fullmatch(_typed(cell)) for cell in cells)
    return numerals.decimal_marks(match[1] for match in found if match)


def seconds(text: str, unit: str, rate: float, duration: float, marks: set[str]) -> float:
    """`unit` is the column's, or empty. `rate` and `duration` are the recording's."""
    typed = _typed(text)
    if clock := _CLOCK.fullmatch(typed):
        return _clock(clock, unit, duration)
    if re.fullmatch(r"\d+(:\d+){2}[:;]\d+", typed):
        raise InputError(f"'{text}' is a time code, whose frame rate is unknown: use h:mm:ss.mmm")
    number = _NUMBER.fullmatch(typed)
    own = number and next((name for name, words in UNITS.items() if number[2] in words), "")
    if not number or (number[2] and not own):
        raise InputError(f"'{text[:_LONGEST]}' is no time: write it as 83.5, 1:23.5 or 0:01:23.5")
    unit = own or unit or SECONDS
    scale = {SECONDS: 1, MILLISECONDS: 1000, FRAMES: rate}[unit]
    return _number(number[1], unit, duration * scale, marks) / scale


def _clock(clock: re.Match[str], unit: str, duration: float) -> float:
    hours, minutes, rest = int(clock[1] or 0), int(clock[2]), float(clock[3].replace(",", "."))
    if unit == FRAMES:
        raise InputError(f"'{clock[0]}' is a time, but its column is headed as frames")
    if rest >= 60 or (clock[1] and minutes >= 60):
        raise InputError(f"'{clock[0]}' is no time: minutes and seconds go up to 59")
    value = 3600 * hours + 60 * minutes + rest
    if clock[1] and not rest and value / 60 <= duration + 1 < value:
        raise InputError(
            f"'{clock[0]}' is past the end. A spreadsheet takes {hours}:{minutes:02} for hours "
            f"and minutes: type 0:{hours:02}:{minutes:02}"
        )
    return value


def _number(text: str, unit: str, limit: float, marks: set[str]) -> float:
    if either := numerals.EITHER.fullmatch(text):
        large = int(text.replace(either[1], ""))
        if unit == FRAMES or (marks and either[1] not in marks):
            return large
        if either[1] not in marks and (large <= limit + 1 or unit == MILLISECONDS):
            raise InputError(
                f"'{text}' could be {large} or {large / 1000:g} {unit}: "
                f"write {large}, or {text}0 for the smaller"
            )
    if (value := numerals.number(text)) is None:
        raise InputError(f"'{text}' is no time: write it as 83.5, 1:23.5 or 0:01:23.5")
    if unit == FRAMES and not value.is_integer():
        raise InputError(f"'{text}' is not a whole number, but its column is headed as frames")
    return value
