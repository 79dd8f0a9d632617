"""Tables as people save them: any separator or a workbook, with or without a title."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from corpus.text import decode
from labs.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
HEADER_WITHIN = 50  # lines

Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, for the columns that the sheet has


def tidy(text: str) -> str:
    """One spelling of the same text: composed accents, single spaces, nothing invisible."""
    visible = re.sub("[\x00\u200b\u200e\u200f\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", tidy(heading).casefold())


def read_sheet(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Iterable[str]
) -> list[Row]:
    """The rows below the header. `columns` gives each wanted column's other headings."""
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"a sheet may hold {MAX_BYTES >> 20} MB at most")
        suffix = PurePath(name).suffix.lower()
        readings = _workbook(data, suffix) if suffix in WORKBOOKS else _readings(data)
        return _rows(readings, columns, set(required))
    except InputError as error:
        raise InputError(f"{PurePath(name).name}: {error}") from None


def _rows(
    readings: Iterable[Lines], columns: Mapping[str, Sequence[str]], required: set[str]
) -> list[Row]:
    wanted = {_letters(h): column for column, others in columns.items() for h in (column, *others)}
    # The header is the line, under any separator or on any tab, that names the most columns.
    best: tuple[int, list[tuple[int, list[str]]], Lines] | None = None
    for lines in readings:
        top = list(islice(lines, HEADER_WITHIN))
        for index, (_, cells) in enumerate(top):
            named = {wanted[key] for key in map(_letters, cells) if key in wanted}
            if named >= required and (best is None or len(named) > best[0]):
                best = (len(named), top[index:], lines)
    if best is None:
        needed = " and ".join(f"'{column}'" for column in columns if column in required)
        raise InputError(f"no header was found: it needs a column {needed}")
    _, ((_, header), *below), rest = best
    places = _places(header, wanted)
    rows = []
    for line, cells in (*below, *rest):
        if any("\n" in cells[place].strip() for place in places.values() if place < len(cells)):
            raise InputError(f"line {line} has a line break in a cell, or a quote left open")
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"line {line} has more cells than the header: quote its separators")
        padded = cells + [""] * (len(header) - len(cells))
        values = {column: tidy(padded[place]) for column, place in places.items()}
        if any(values.values()) and cells != header:
            rows.append(Row(line, values))
    return rows


def _places(header: list[str], wanted: Mapping[str, str]) -> dict[str, int]:
    keys = [_letters(heading) for heading in header]
    places = {}
    for column in dict.fromkeys(wanted.values()):
        exact = [place for place, key in enumerate(keys) if key == _letters(column)]
        found = exact or [place for place, key in enumerate(keys) if wanted.get(key) == column]
        if len(found) > 1:
            first, second = (tidy(header[place]) for place in found[:2])
            raise InputError(f"both '{first}' and '{second}' could be the {column}: rename one")
        if found:
            places[column] = found[0]
    return places


def _readings(data: bytes) -> Iterator[Lines]:
    text = decode(data)
    for separator in ",;\t|":
        yield _lines(text, separator)


def _lines(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} has a cell that never ends: close its quote") from None


def _workbook(data: bytes, suffix: str) -> Iterator[Lines]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            tab = workbook.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
            grid = [list(map(_text, row)) for row in tab.to_python(skip_empty_area=False)]
            # A cell merged down several rows holds its value for each of them.
            for (top, left), (bottom, _) in tab.merged_cell_ranges or ():
                for row in grid[top + 1 : bottom + 1]:
                    row[left : left + 1] = grid[top][left : left + 1]
            yield enumerate(grid, 1)
    except (CalamineError, zipfile.BadZipFile):
        raise InputError("the workbook is damaged or locked: save it again, or as CSV") from None


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
