"""Tables as people save them: any separator or a workbook, with or without a title."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import PurePath

from corpus.text import decode
from labs.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines

Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, for the columns that the sheet has


@dataclass(frozen=True)
class Columns:
    lines: list[int]  # each row's place in the file
    wanted: dict[str, list[str]]
    others: dict[str, list[str]]  # by heading


def tidy(text: str) -> str:
    """One spelling of the same text: composed accents, single spaces, nothing invisible."""
    visible = re.sub("[\x00\u200b\u200e\u200f\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", tidy(heading).casefold())


def read_sheet(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Iterable[str]
) -> list[Row]:
    """The rows below the header. `columns` gives each wanted column's other headings."""
    with naming(name):
        _, places, body = _table(data, name, columns, set(required))
        rows = (
            Row(line, {column: tidy(cells[place]) for column, place in places.items()})
            for line, cells in body
        )
        return [row for row in rows if any(row.cells.values())]


def read_columns(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Iterable[str]
) -> Columns:
    """As `read_sheet`, but by column, and with the columns that were not asked for too."""
    with naming(name):
        header, places, body = _table(data, name, columns, set(required))
        rows, tidied = list(body), cache(tidy)
        whole = [[tidied(cells[place]) for _, cells in rows] for place in range(len(header))]
        others: dict[str, list[str]] = {}
        for place, heading in enumerate(map(tidy, header)):
            if heading and place not in places.values():
                if heading in others:
                    raise InputError(f"two columns are headed '{heading}': rename one")
                others[heading] = whole[place]
        wanted = {column: whole[place] for column, place in places.items()}
        return Columns([line for line, _ in rows], wanted, others)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which file a mistake is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{PurePath(name).name}: {error}") from None


def _table(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: set[str]
) -> tuple[list[str], dict[str, int], Lines]:
    """The header, the wanted columns' places in it, and the lines below."""
    if len(data) > MAX_BYTES:
        raise InputError(f"a sheet may hold {MAX_BYTES >> 20} MB at most")
    suffix = PurePath(name).suffix.lower()
    wanted = {letters(h): column for column, others in columns.items() for h in (column, *others)}
    # The header is the line, under any separator or on any tab, that names the most columns.
    best: tuple[int, list[tuple[int, list[str]]], Lines] | None = None
    for lines in _workbook(data, suffix) if suffix in WORKBOOKS else _readings(data):
        top = list(islice(lines, HEADER_WITHIN))
        for index, (_, cells) in enumerate(top):
            named = {wanted[key] for key in map(letters, cells) if key in wanted}
            if named >= required and (best is None or len(named) > best[0]):
                best = (len(named), top[index:], lines)
    if best is None:
        needed = " and ".join(f"'{column}'" for column in columns if column in required)
        raise InputError(f"no header was found: it needs a column {needed}")
    _, ((_, header), *below), rest = best
    places = _places(header, wanted)
    return header, places, _body(chain(below, rest), header, set(places.values()))


def _body(lines: Lines, header: list[str], wanted: set[int]) -> Lines:
    for line, cells in lines:
        joined = "".join(cells)
        for place, cell in enumerate(cells if "\n" in joined else ()):
            # A comment may run over lines, but not over lines that look like rows.
            after = cell.strip().partition("\n")[2]
            if after and (place in wanted or max(map(after.count, SEPARATORS)) >= len(header) - 1):
                raise InputError(f"line {line} has a line break in a cell, or a quote left open")
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"line {line} has more cells than the header: quote its separators")
        if joined.strip() and cells != header:
            yield line, cells + [""] * (len(header) - len(cells))


def _places(header: list[str], wanted: Mapping[str, str]) -> dict[str, int]:
    keys = [letters(heading) for heading in header]
    places = {}
    for column in dict.fromkeys(wanted.values()):
        exact = [place for place, key in enumerate(keys) if key == letters(column)]
        found = exact or [place for place, key in enumerate(keys) if wanted.get(key) == column]
        if len(found) > 1:
            first, second = (tidy(header[place]) for place in found[:2])
            raise InputError(f"both '{first}' and '{second}' could be the {column}: rename one")
        if found:
            places[column] = found[0]
    return places


def _readings(data: bytes) -> Iterator[Lines]:
    text = decode(data)
    for separator in SEPARATORS:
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
