"""Labels from a sheet with one row a file."""

from collections.abc import Mapping

from corpus.labels.paths import FileIndex
from corpus.labels.values import FIELDS, Labelling, clean, same
from corpus.sheets import read_sheet
from labs.errors import InputError

FILE_COLUMN = {"file": ("file name", "file path", "path", "recording", "bvh", "bvh file")}


def from_sheet(data: bytes, sheet_name: str, digests: Mapping[str, str]) -> Labelling:
    rows = read_sheet(data, sheet_name, {**FILE_COLUMN, **FIELDS}, ["file"])
    if rows and len(rows[0].cells) == 1:
        raise InputError(f"{sheet_name}: it has none of the columns {', '.join(FIELDS)}")
    index = FileIndex(digests)
    result = Labelling()
    claims: dict[str, tuple[int, int]] = {}  # how loosely a file was matched, and on which line
    for row in rows:
        names, loose = index.find(row.cells["file"])
        try:
            labels = clean(row.cells)
        except InputError as error:
            raise InputError(f"{sheet_name}, line {row.line}: {error}") from None
        if not names:
            result.missing.append(row.cells["file"] or f"(no file on line {row.line})")
        ambiguous = index.differ(names)
        for name in names:
            rival, line = claims.get(name, (loose + 1, 0))
            if ambiguous:
                result.problems[name] = (
                    f"line {row.line} of the sheet could mean {names[0]} or {names[1]}: "
                    "give its folder and suffix too"
                )
            elif loose < rival:
                claims[name], result.labels[name] = (loose, row.line), labels
            elif loose == rival and not same(labels, result.labels[name]):
                result.problems[name] = f"lines {line} and {row.line} of the sheet disagree on it"
    if digests and not claims and not result.problems:
        first = f"'{rows[0].cells['file']}' is its first" if rows else "it has no rows"
        raise InputError(f"{sheet_name} names none of the files, such as '{min(digests)}': {first}")
    return result
