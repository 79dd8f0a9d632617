"""Rows of numbers between white space, which is where reading a text format spends its time."""

import codecs
import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats
from corpus.motion.compiling import compiled
from corpus.motion.limits import MAX_FRAMES, MAX_HEADER_BYTES, MAX_VALUE, check_count
from corpus.motion.model import MotionError, Note
from corpus.motion.rotations import Array
from corpus.text import decode

_POWERS = 10.0 ** np.arange(-60, 61)
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ONE = np.uint64(1)
# How tools spell a missing value, by its first three letters: nan, inf and CSM's DROPOUT.
_NAN, _INF, _DROPOUT = (int.from_bytes(word, "big") for word in (b"nan", b"inf", b"dro"))


def narrow(data: bytes) -> bytes:
    """The text with one byte a digit and no byte order mark."""
    return decode(data).encode() if data.startswith(_WIDE) else data.removeprefix(codecs.BOM_UTF8)


def lines(data: bytes) -> Iterator[str]:
    """One line at a time, so that a long take is never held twice. Only names can be non-ASCII."""
    encoding = "utf-16" if data.startswith(_WIDE) else "utf-8-sig"
    text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace")
    while line := text.readline(MAX_HEADER_BYTES + 1):
        check_count(len(line), MAX_HEADER_BYTES, "characters on one line")
        yield line


def line_at(data: bytes, offset: int) -> int:
    newlines, returns = data.count(b"\n", 0, offset), data.count(b"\r", 0, offset)
    return 1 + (newlines or returns)


def number(word: str | bytes, what: str) -> float:
    """A value from a header, whose text never goes into a message."""
    text = word if isinstance(word, str) else word.decode("latin-1")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = np.nan
    if not abs(value) < MAX_VALUE:
        raise MotionError(f"{what} is not a number")
    return value


def _numbers(data: bytes, start: int = 0) -> tuple[Floats, NDArray[np.int64]]:
    """All numbers from `start` on, and for each line with any, the count so far and its offset."""
    most = (len(data) - start) // 2 + 1
    values = np.empty(most, np.float32)
    ends = np.empty((min(most, MAX_FRAMES + 1), 2), np.int64)
    count, found, fault = _scan(np.frombuffer(data, np.uint8), start, values, ends, _POWERS)
    check_count(found, MAX_FRAMES, "frames")
    if fault >= 0:
        raise MotionError(f"line {line_at(data, fault)}: a value is not a number")
    return values[:count], ends[:found]


def rows(
    data: bytes, start: int, width: int, stated: float | None = None
) -> tuple[Floats, list[Note]]:
    """The frames (frames, width) from `start` on. The header's count, `stated`, may be wrong."""
    values, ends = _numbers(data, start)
    notes = []
    widths = np.diff(ends[:, 0], prepend=0)
    odd = np.flatnonzero(widths != width)
    # Rows may be wrapped or joined, if the numbers add up to the stated frames.
    if len(odd) and not (len(odd) == len(ends) and stated and len(values) == stated * width):
        first = odd[0]
        line = line_at(data, ends[first, 1])
        if first < len(ends) - 1 or first == 0 or widths[first] > width:
            raise MotionError(f"line {line}: expected {width} values, found {widths[first]}")
        notes.append(cut_short(line))
    frames = len(values) // width
    return values[: frames * width].reshape(frames, width), notes + miscount(stated, frames)


def cut_short(line: int) -> Note:
    return Note("cut_short", f"The last line, {line}, is incomplete and was left out.", "warning")


def miscount(stated: float | None, frames: int) -> list[Note]:
    if stated is None or stated == frames:
        return []
    text = f"The header counts {stated:,.0f} frames, but the file holds {frames:,}; all were read."
    return [Note("frame_count", text, "warning" if stated > frames + 1 else "info")]


@compiled
def _scan(
    text: NDArray[np.uint8],
    start: int,
    values: Floats,
    ends: NDArray[np.int64],
    powers: Array,
) -> tuple[int, int, int]:
    """Returns the counts of values and of lines, and the offset of a fault or -1."""
    # Unsigned, so that numba does not test each index for being negative.
    at, end = np.uint64(start), np.uint64(len(text))
    count = found = counted = 0
    while True:
        if at >= end or text[at] <= 32:
            if count > counted and (at >= end or text[at] == 10 or text[at] == 13):
                ends[found, 0], ends[found, 1] = count, at
                found, counted = found + 1, count
            if at >= end or found == len(ends):
                return count, found, -1
            at += _ONE
            continue
        sign = 1.0 - 2.0 * (text[at] == 45)
        at += np.uint64((text[at] == 45) | (text[at] == 43))
        first = at
        digits = exponent = 0
        while at < end and 48 <= text[at] <= 57:
            digits = min(digits * 10 + (int(np.int64(text[at])) - 48), 10**17)
            at += _ONE
        empty = at == first
        if at < end and (text[at] == 46 or text[at] == 44):
            at += _ONE
            while at < end and 48 <= text[at] <= 57:
                if digits < 10**17:
                    digits = digits * 10 + (int(np.int64(text[at])) - 48)
                    exponent -= 1
                at += _ONE
            empty = empty and at == first + _ONE
        if at + _ONE < end and text[at] | 32 == 101:
            at += _ONE
            direction = -1 if text[at] == 45 else 1
            at += np.uint64((text[at] == 45) | (text[at] == 43))
            power = 0
            while at < end and 48 <= text[at] <= 57:
                power = min(power * 10 + (int(np.int64(text[at])) - 48), 1000)
                at += _ONE
            exponent += direction * power
        value = digits * powers[min(max(exponent, -60), 60) + 60]
        if empty or (at < end and text[at] > 32):
            word, begin = 0, int(np.int64(first))
            for letter in range(begin, min(begin + 3, len(text))):
                word = word * 256 + (int(np.int64(text[letter])) | 32)
            windows = at < end and text[at] == 35  # 1.#IND, 1.#QNAN, 1.#INF
            if not (windows or word == _NAN or word == _INF or word == _DROPOUT):  # noqa: SIM109
                return count, found, begin
            while at < end and text[at] > 32:
                at += _ONE
            value = np.inf
        values[count] = sign * value if value < MAX_VALUE else np.nan
        count += 1
