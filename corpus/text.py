"""Bytes to text."""

from charset_normalizer import from_bytes

from labs.errors import InputError


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it: UTF-8 or UTF-16, with any BOM, or Windows-1252."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise InputError("the file is not text: save it as UTF-8")
    return str(match)
