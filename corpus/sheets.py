"""Tables as people save them: any separator or a workbook, with or without a title."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import PurePath

from corpus.text import decode
from corpus.workbooks import is_workbook, read_tabs
from labs.errors import InputError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
MAX_BYTES = 50 * 2**20
MAX_COLUMNS = 300  # where all of them are read
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines

TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|mean|average|somme|moyenne|summe|gesamt|mittelwert) ?:?", re.I
)
_FIGURE = re.compile(r"[-+\d.,:%' ]*")
_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|#+)")
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)")  # Excel's form from twelve digits on
_PLAIN = {0x2018: "'", 0x2019: "'", 0x2010: "-", 0x2011: "-", 0x2013: "-"}
_PLAIN |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}

Line = tuple[int, list[str]]
Lines = Iterator[Line]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, for the columns that the sheet has


@dataclass(frozen=True)
class Columns:
    lines: list[int]  # each row's place in the file
    wanted: dict[str, list[str]]
    others: dict[str, list[str]]  # by heading


@dataclass(frozen=True)
class _Header:
    tab: str
    named: set[str]  # the wanted columns
    cells: list[str]
    line: int
    below: Lines
    filled: bool  # whether anything stands below it


def tidy(text: str) -> str:
    """One spelling of the same text: composed accents, single spaces, nothing invisible."""
    visible = re.sub("[\x00\x1a\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def plain(text: str) -> str:
    """Tidy, and with the keyboard's own apostrophes, hyphens and letters."""
    return tidy(text).translate(_PLAIN)


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", plain(heading).casefold())


def read_sheet(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Iterable[str]
) -> list[Row]:
    """The rows below the header. `columns` gives each wanted column's other headings."""
    with naming(name):
        _, places, body = _table(data, columns, set(required))
        rows = (
            Row(line, {column: tidy(_at(cells, place)) for column, place in places.items()})
            for line, cells in body
        )
        return [row for row in rows if any(row.cells.values())]


def read_columns(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Iterable[str]
) -> Columns:
    """As `read_sheet`, but by column, and with the columns that were not asked for too."""
    with naming(name):
        header, places, rows = _table(data, columns, set(required))
        headed = {place: text for place, text in enumerate(map(tidy, header)) if text}
        if len(headed) > MAX_COLUMNS:
            raise InputError(f"it has more than {MAX_COLUMNS} columns: delete those not needed")
        if len(headed) * len(rows) > 20 * sum(len(cells) for _, cells in rows) + 10**4:
            raise InputError("the rows are far shorter than the header")
        tidied = cache(tidy)
        whole = {place: [tidied(_at(cells, place)) for _, cells in rows] for place in headed}
        others: dict[str, list[str]] = {}
        for place, heading in headed.items():
            if place not in places.values():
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


def _at(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _table(
    data: bytes, columns: Mapping[str, Sequence[str]], required: set[str]
) -> tuple[list[str], dict[str, int], list[Line]]:
    """The header, the wanted columns' places in it, and the rows below."""
    if len(data) > MAX_BYTES:
        raise InputError(f"a sheet may hold {MAX_BYTES >> 20} MB at most")
    wanted = {letters(h): column for column, others in columns.items() for h in (column, *others)}
    key = cache(letters)

    def names(cells: list[str]) -> set[str]:
        named = {wanted[found] for found in map(key, set(cells)) if found in wanted}
        return named if named >= required else set()

    found = [header for tab, lines in _readings(data) if (header := _header(tab, lines, names))]
    if not found:
        needed = " and ".join(f"'{column}'" for column in columns if column in required)
        raise InputError(f"no header was found: it needs a column {needed}")
    best = max(
        found, key=lambda header: (len(header.named) > 1 and header.filled, len(header.named))
    )
    for other in found:
        if other.tab != best.tab and other.filled and _alike(other.named, best.named):
            raise InputError(
                f"the tabs '{best.tab}' and '{other.tab}' both hold such a table: "
                "put the rows on one tab, and hide or delete the other"
            )
    places = _places(best.cells, wanted)
    rows = list(_body(best, places, names))
    _drop_totals(rows, [places[column] for column in required])
    return best.cells, places, rows


def _alike(named: set[str], best: set[str]) -> bool:
    """Whether a line could head the same kind of table as the best one."""
    return len(named) > 1 and (len(named) >= len(best) or len(named & best) > len(best) / 2)


def _header(tab: str, lines: Lines, names: Callable[[list[str]], set[str]]) -> _Header | None:
    """The line that names the most columns, unless it heads a second table."""
    top = [line for line in islice(lines, HEADER_WITHIN + 1) if "".join(line[1]).strip()]
    named = [names(cells) for _, cells in top]
    if not any(named):
        return None
    best = named.index(max(named, key=len))
    at = next((at for at in range(best - 1) if _alike(named[at], named[best])), best)
    line, cells = top[at]
    return _Header(tab, named[at], cells, line, chain(top[at + 1 :], lines), at + 1 < len(top))


def _body(header: _Header, places: dict[str, int], names: Callable[[list[str]], set[str]]) -> Lines:
    wanted, width = set(places.values()), len(header.cells)
    headings = {tidy(header.cells[place]).casefold() for place in wanted}
    spelt = _spelt(header.cells)
    for line, cells in header.below:
        joined = "".join(cells)
        for place, cell in enumerate(cells if "\n" in joined else ()):
            # A comment may run over lines, but not over lines that look like rows.
            after = cell.strip().partition("\n")[2]
            if after and (place in wanted or max(map(after.count, SEPARATORS)) >= width - 1):
                raise InputError(f"line {line} has a line break in a cell, or a quote left open")
        if not joined.strip() or cells == header.cells:
            continue
        if (
            not headings.isdisjoint(map(str.casefold, map(str.strip, cells)))
            and len(names(cells)) > 1
        ):
            if _spelt(cells) == spelt:
                continue
            raise InputError(
                f"line {line} is another header than line {header.line}: put all rows under one"
            )
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(f"line {line} has more cells than the header: quote its separators")
        for column, place in places.items() if "#" in joined or "E+" in joined else ():
            _check_intact(_at(cells, place).strip(), f"line {line}: the {column}")
        yield line, cells


def _spelt(headings: list[str]) -> str:
    return ",".join(map(letters, headings)).rstrip(",")


def _check_intact(cell: str, where: str) -> None:
    if _ERROR.fullmatch(cell):
        raise InputError(f"{where} is the spreadsheet's error {cell}: correct or empty it")
    if _ROUNDED.fullmatch(cell):
        raise InputError(
            f"{where} is {cell}, a long number that a spreadsheet has rounded: "
            "format the column as text, and enter it again"
        )


def _drop_totals(rows: list[Line], keys: list[int]) -> None:
    """Last rows with a word such as "Total", which names no other row, and figures alone."""
    for _ in range(min(len(rows), 5)):
        cells = list(map(tidy, rows[-1][1]))
        words = [cell for cell in cells if not _FIGURE.fullmatch(cell)]
        if len(words) != 1 or not TOTAL.fullmatch(word := words[0]):
            return
        place = cells.index(word)
        if any(_at(cells, key) not in ("", word) for key in keys):
            return
        if any(tidy(_at(above, place)) == word for _, above in rows[:-1]):
            return
        rows.pop()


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


def _readings(data: bytes) -> list[tuple[str, Lines]]:
    """A workbook's tabs, each with its name, or a text under each separator."""
    if is_workbook(data):
        return [(name, iter(rows)) for name, rows in read_tabs(data).items()]
    text = decode(data)
    return [("", _lines(text, separator)) for separator in SEPARATORS]


def _lines(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} has a cell that never ends: close its quote") from None
