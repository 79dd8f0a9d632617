"""Delimited rows of positions, with empty cells for what is missing, and their clock."""

import csv
import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats, whole_rate
from corpus.motion.formats.scanning import cut_short, lines
from corpus.motion.limits import MAX_FRAMES, check_count
from corpus.motion.model import MotionError, Note
from corpus.numerals import number

Row = tuple[int, list[str]]  # with its line

_MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-", "?"}


class Table(NamedTuple):
    values: Floats  # (rows, columns)
    times: NDArray[np.float64]
    lines: NDArray[np.int64]
    notes: list[Note]


def split(data: bytes, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything."""
    reader = csv.reader(lines(data), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield reader.line_num, row
    except csv.Error:
        raise MotionError(f"line {reader.line_num}: a quotation mark is never closed") from None


def dense(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """The rows, while filling them out to `width` costs about as much as reading them."""
    allowance = 10**6
    for row in rows:
        if (allowance := allowance + 20 * len(row[1]) - width) < 0:
            raise MotionError(f"line {row[0]}: the rows are far shorter than the header")
        yield row


def value(cell: str) -> float | None:
    """NaN for a missing value, and None for text."""
    cell = cell.strip().lstrip("'")
    return math.nan if cell.lower() in _MISSING or ".#" in cell else number(cell)


def numbers(
    rows: Iterable[Row],
    columns: Sequence[int],
    clock: int | None,
    width: int,
    most: int | None = MAX_FRAMES,
) -> Table:
    """Read the chosen columns and the clock column.

    Rows without a number, such as units or a header given again, are skipped.
    """
    values, times, numbered = array("f"), array("d"), array("q")
    pick = itemgetter(*columns)
    cut = 0  # a line that stops short, which only the last may
    comma = point = 0  # the first line with each decimal mark
    for line, row in dense(rows, width):
        if len(row) > width and any(map(str.strip, row[width:])):
            raise MotionError(f"line {line}: the row has more cells than the header")
        if cut:
            raise MotionError(f"line {cut}: the row has fewer cells than the header")
        if len(row) < width:
            # Writers leave out hidden points at the end of a row, but never part of one.
            while not row[-1].strip():
                row.pop()
            if sum(column < len(row) for column in columns) % 3 and value(row[-1]) is not None:
                cut = line
                continue
            row += [""] * (width - len(row))
        cells, time = pick(row), math.nan if clock is None else _time(row[clock])
        joined = "".join(cells)
        try:
            parsed = [float(cell) if cell else math.nan for cell in cells]
        except ValueError:
            loose = [value(cell) for cell in cells]
            if time != time and not any(cell is not None and cell == cell for cell in loose):
                continue
            if None in loose:
                column = columns[loose.index(None)] + 1
                raise MotionError(f"line {line}: column {column} is not a number") from None
            parsed = [cell for cell in loose if cell is not None]
        if time != time and not joined:
            continue
        comma, point = comma or line * ("," in joined), point or line * ("." in joined)
        if comma and point:
            raise MotionError(f"line {max(comma, point)}: numbers hold both commas and points")
        values.extend(parsed)
        times.append(time)
        numbered.append(line)
        if most:
            check_count(len(times), most, "frames")
    table = np.frombuffer(values, np.float32).reshape(len(times), len(columns))
    _check_thousands(table)
    notes = [cut_short(cut)] if cut else []
    return Table(table, np.frombuffer(times, np.float64), np.frombuffer(numbered, np.int64), notes)


def _check_thousands(table: Floats) -> None:
    """Whole millimetres such as 950 and 1,050 would come out as 950 and 1.05."""
    sizes = abs(table[:: len(table) // 100 + 1].astype(np.float64))
    parted, sizes = sizes[sizes % 1 > 0], sizes[sizes >= 0]
    if not len(parted) or not 1 < parted.min() <= parted.max() < 100 <= sizes.max() < 1000:
        return
    if (abs(parted - parted.round(2)) > 5e-4).any() or parted.max() < 10:
        raise MotionError("the numbers seem to have thousands marks: save them without")


def _time(cell: str) -> float:
    """A plain number, or seconds from a time of day such as 14:05:09.250, after any date."""
    if ":" not in cell:
        time = value(cell)
        return math.nan if time is None else time
    parts = [value(part) for part in cell.strip(" Z").replace("T", " ").split()[-1].split(":")]
    if None in parts or len(parts) > 3:
        return math.nan
    return sum((part or 0.0) * 60.0**power for power, part in enumerate(reversed(parts)))


def evenly(
    positions: Floats, times: NDArray[np.float64], numbered: NDArray[np.int64]
) -> tuple[Floats, float, list[Note]]:
    """Rows (rows, n) timed in seconds, at one rate. Rows that were dropped become gaps."""
    if len(times) < 2:
        return positions, 0.0, []
    steps = np.diff(times)
    if (unset := np.flatnonzero(~np.isfinite(times))).size:
        raise MotionError(f"line {numbered[unset[0]]}: the time is missing or not a number")
    if (back := np.flatnonzero(steps < 0)).size:
        raise MotionError(f"line {numbered[back[0] + 1]}: the time runs backwards")
    times = times - times[0]
    span = float(times[-1])
    if not span > 0:
        raise MotionError("the time never advances")
    interval = span / len(steps)
    error = float(abs(times - np.arange(len(times)) * interval).max())
    # A clock written with few digits may repeat itself, and still be even.
    tick = float(steps[steps > 0].min()) if (steps == 0).any() else 0.0
    if error <= max(0.4 * interval, tick):
        return positions, whole_rate(1 / interval, (2 * error + 1e-6) / span), []

    usual = float(np.median(steps[steps > 0]))
    rate = whole_rate(1 / float(steps[steps < 1.5 * usual].mean()), 0.01)
    if not span * rate < min(10 * len(times), MAX_FRAMES):
        raise MotionError(f"line {numbered[steps.argmax() + 1]}: the time leaps far ahead")
    grid = np.arange(round(span * rate) + 1) / rate
    even = np.empty((len(grid), positions.shape[1]), np.float32)
    for column, values in enumerate(positions.T):
        even[:, column] = np.interp(grid, times, values)
    after = np.searchsorted(times, grid).clip(1, len(steps))
    even[np.minimum(times[after] - grid, grid - times[after - 1]) > 0.75 / rate] = np.nan
    note = Note("rate", f"The rows are unevenly timed, and were resampled to {rate:.4g} a second.")
    return even, rate, [note]
