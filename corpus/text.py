"""Bytes to text."""

from math import inf

from charset_normalizer import from_bytes

from labs.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it: UTF-8 or UTF-16, with any BOM, or Windows-1252."""
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not matches:
        raise InputError("the file is not text: save it as UTF-8")
    # The library ranks by how like prose each reading looks, and a sheet is no prose.
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))
