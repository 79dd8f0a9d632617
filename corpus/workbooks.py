"""The tabs of an Excel or OpenDocument workbook, as text.

A workbook of a few kB can make its reader lay out gigabytes of empty cells, so it is read by a
process of its own, whose memory is bounded. That process runs this file.
"""

import io
import json
import resource
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

MAX_UNPACKED_BYTES = 500 * 2**20
_FREE_CELLS = 500_000  # that a workbook may span, beyond one for each of its bytes
_FREE_MEMORY, _MEMORY_A_BYTE, _MAX_MEMORY = 160 * 2**20, 40, 4 * 2**30
_MAX_SECONDS = 300
_DAMAGED = "the workbook is damaged or locked: save it again, or as CSV"
_VAST = "the workbook is too large, or has cells far outside its table: copy the table to a new one"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Tab = list[tuple[int, list[str]]]  # the rows that hold anything, each with its line
_Merge = tuple[tuple[int, int], tuple[int, int]]  # first and last row and column


def is_workbook(data: bytes) -> bool:
    """By content, since many programs call their CSV files `.xls`."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_tabs(data: bytes) -> dict[str, Tab]:
    """The tabs that are not hidden, by name."""
    from labs.errors import InputError

    done = subprocess.run([sys.executable, "-P", __file__], input=data, capture_output=True)
    if done.returncode:
        exhausted = done.returncode < 0 or b"MemoryError" in done.stderr
        raise InputError(_VAST if exhausted or _VAST.encode() in done.stderr else _DAMAGED)
    tabs: dict[str, Tab] = json.loads(done.stdout)
    return tabs


def _tabs(data: bytes) -> Iterator[tuple[str, Tab]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    size = sum(member.file_size for member in archive.infolist()) if archive else len(data)
    if size > MAX_UNPACKED_BYTES:
        sys.exit(_VAST)
    _limit(resource.RLIMIT_AS, min(_FREE_MEMORY + _MEMORY_A_BYTE * size, _MAX_MEMORY))
    is_open = archive is not None and "content.xml" in archive.namelist()
    merges = _open_merges(archive.read("content.xml")) if archive and is_open else {}
    workbook, allowance = CalamineWorkbook.from_filelike(io.BytesIO(data)), _FREE_CELLS + size
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            continue
        try:
            tab = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_open)
        except CalamineError as error:
            sys.exit(_VAST if "limit exceeded" in str(error) else _DAMAGED)
        bottom, right = tab.end or (0, 0)
        if (allowance := allowance - (bottom + 1) * (right + 1)) < 0:
            sys.exit(_VAST)
        cells: Any = tab.to_python(skip_empty_area=False, preserve_errors=True)
        grid = {at: list(map(_text, row)) for at, row in enumerate(cells) if set(row) != {""}}
        # A cell merged down several rows holds its value for each of them.
        for (top, left), (last, _) in (
            merges.get(about.name, []) if is_open else tab.merged_cell_ranges
        ):
            for at in range(top + 1, min(last, bottom) + 1) if top in grid else ():
                if at in grid:
                    grid[at][left : left + 1] = grid[top][left : left + 1]
        yield about.name, [(at + 1, row) for at, row in grid.items()]


def _open_merges(content: bytes) -> dict[str, list[_Merge]]:
    """Calamine does not report the merged cells of an OpenDocument workbook."""
    from defusedxml.ElementTree import iterparse

    merges: dict[str, list[_Merge]] = {}
    found: list[_Merge] = []
    top = 0
    for _, node in iterparse(io.BytesIO(content)) if b"rows-spanned" in content else ():
        if node.tag == f"{_TABLE}table":
            merges[node.get(f"{_TABLE}name", "")], found, top = found, [], 0
        elif node.tag == f"{_TABLE}table-row":
            left = 0
            for cell in node:
                if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    found.append(((top, left), (top + rows - 1, left)))
                left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(node.get(f"{_TABLE}number-rows-repeated", 1))
            node.clear()
    return merges


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(getattr(value, "value", value))  # An error cell has a value such as #REF!.
    text = f"{value:.15g}"  # the digits that a spreadsheet shows
    # As text, 1.125 might be 1125 with a thousands mark. A number cell leaves no such doubt.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _limit(what: int, most: int) -> None:
    with suppress(ValueError, OSError):  # macOS bounds no memory, and a lower limit stays.
        resource.setrlimit(what, (most, most))


if __name__ == "__main__":
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_CPU, _MAX_SECONDS)
    sys.stdout.write(json.dumps(dict(_tabs(sys.stdin.buffer.read()))))
