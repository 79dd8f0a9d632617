"""CSV of positions: a column for each coordinate of each joint, or a row for each joint."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import METRES, Capture, points
from corpus.motion.formats.cells import Row, Table, dense, evenly, numbers, split, value
from corpus.motion.formats.scanning import narrow
from corpus.motion.limits import MAX_HEADER_BYTES, MAX_JOINTS, check_count
from corpus.motion.model import MotionError, Note
from labs.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_ROWS = 40
_LEAST_POINTS = 4

_UNIT = re.compile(r"[\s_]*[(\[]\s*(\w*)\s*[)\]]$|[\s_](mm|cm|m)$", re.I)
_AXIS_LAST = re.compile(r"(.*?)[\s_.:/-]*(?:(?<=[\s_.:/-])[tp])?([xyz])", re.I)
_AXIS_FIRST = re.compile(r"([xyz])[\s_.:/-]+(.+)", re.I)
_AXIS_ALONE = re.compile(r"([xyzw])\d*", re.I)
_POSITION = re.compile(r"(?i:^pos(?:ition)?[\s_.:/-]+|[\s_.:/-]+pos(?:ition)?$)|Pos(?:ition)?$")
_NOT_POSITION = re.compile(
    r"(?<![a-z])(rot|vel|acc|quat|orient|angle|angular|euler|gyr)|(?-i:Rot|Vel|Acc|Quat|Angle)",
    re.I,
)
_CLOCK = re.compile(
    r"(elapsed|unix|epoch|frame)?(time(stamp)?|t|(?=.))(s|secs?|seconds|ms|msec|millis(econds)?|us|ns)?"
)
_RATE = re.compile(r"(export)?(frame|sampl(e|ing)|data)rate(hz)?|fps|frequency|trajectories")
# Nexus writes tables one below the other, each under its title and its rate.
_SECTION = re.compile(
    rb"\n(Devices|Joints|Model Outputs|Segments|Trajectories)[,;\t]*\r?\n[\d.]+[,;\t]*\r?\n"
)
_JOINT_COLUMNS = {"joint", "jointname", "marker", "name", "landmark", "keypoint", "segment", "bone"}


@dataclass(frozen=True)
class _Header:
    delimiter: str
    line: int
    cells: list[str]
    keys: list[str]  # each column's name, in letters only
    above: list[list[str]]
    columns: dict[str, list[int]]  # of each point's X, Y and Z; one nameless point in a long table
    unit: float | None


def has_positions(head: bytes) -> bool:
    try:
        return bool(_sections(narrow(head))) or _find_header(head) is not None
    except InputError:
        return False


def read(data: bytes) -> Capture:
    data = _trajectories(narrow(data))
    header = _find_header(data)
    if header is None:
        raise MotionError("no row names columns of positions, such as head_x, head_y and head_z")
    check_count(len(header.columns), MAX_JOINTS, "joints")
    rows = dropwhile(lambda row: row[0] <= header.line, split(data, header.delimiter))
    keys, columns = header.keys, [column for own in header.columns.values() for column in own]
    _check_distinct(header, columns)
    timed = next((i for i, key in enumerate(keys) if _CLOCK.fullmatch(key)), None)
    counted = next((i for i, key in enumerate(keys) if key.startswith("frame")), None)
    stated = _stated_rate(header.above)
    if timed is None and not stated:
        raise MotionError("the table gives no frame rate: add a column `time`, in seconds")
    clock = counted if timed is None else timed

    if "" in header.columns:
        names, (values, times, numbered, notes) = _by_joint(rows, header, clock)
    else:
        names = list(header.columns)
        values, times, numbered, notes = numbers(rows, columns, clock, len(keys))
    if timed is None:
        times = (np.arange(len(times)) if clock is None else times) / stated
    else:
        times, guessed = _seconds(times, keys[timed])
        notes += guessed
    values, rate, resampled = evenly(values, times, numbered)
    positions = values.reshape(-1, len(names), 3)
    return points(names, positions, rate, unit=header.unit, up=1, notes=notes + resampled)


def _check_distinct(header: _Header, columns: list[int]) -> None:
    counts = Counter(header.cells)
    for cell in (header.cells[column] for column in columns):
        # Under a row of names, X, Y and Z recur by design.
        if counts[cell] > 1 and (
            "" in header.columns or not _AXIS_ALONE.fullmatch(_UNIT.sub("", cell))
        ):
            first, second = [i + 1 for i, other in enumerate(header.cells) if other == cell][:2]
            raise MotionError(
                f"columns {first} and {second} have the same heading, as for two people: keep one"
            )


def _sections(data: bytes) -> list[re.Match[bytes]]:
    """The titles in a table from Nexus. Each match starts at its title's offset in `data`."""
    if b"Sub Frame" not in data[:MAX_HEADER_BYTES]:
        return []
    return list(islice(_SECTION.finditer(b"\n" + data), _HEADER_ROWS))


def _trajectories(data: bytes) -> bytes:
    """A table from Nexus with its markers alone, on the lines where they were."""
    sections = _sections(data)
    for section, following in zip_longest(sections, sections[1:]):
        if section[1] == b"Trajectories":
            start, stop = section.start(), following.start() if following else None
            return b"\n" * data.count(b"\n", 0, start) + data[start:stop]
    if sections:
        raise MotionError("the table from Nexus lacks the markers: export the trajectories too")
    return data


def _find_header(data: bytes) -> _Header | None:
    for delimiter in _DELIMITERS:
        above: list[list[str]] = []
        try:
            for line, row in islice(split(data[:MAX_HEADER_BYTES], delimiter), _HEADER_ROWS):
                cells = [cell.strip(" \t#\xa0")[-80:] for cell in row]
                keys = [_letters(cell) for cell in cells]
                columns, unit = _columns(cells, above)
                long = list(columns) == [""] and not _JOINT_COLUMNS.isdisjoint(keys)
                if not long:
                    columns.pop("", None)
                if long or len(columns) >= _LEAST_POINTS:
                    return _Header(delimiter, line, cells, keys, above, columns, unit)
                above.append(cells)
        except MotionError:
            continue
    return None


def _letters(cell: str) -> str:
    return re.sub("[^a-z]", "", cell.lower())


def _columns(cells: list[str], above: list[list[str]]) -> tuple[dict[str, list[int]], float | None]:
    """The points that a row of names gives all three coordinates of, and their unit."""
    units = {(found[1] or found[2] or "").lower() for c in cells if (found := _UNIT.search(c))}
    cells = [_UNIT.sub("", cell) for cell in cells]
    alone = {i: found[1] for i, cell in enumerate(cells) if (found := _AXIS_ALONE.fullmatch(cell))}
    if len(alone) >= 3 * _LEAST_POINTS and above:
        cells = _stacked(alone, len(cells), above)
    best: dict[str, list[int]] = {}
    for pattern, name_at, axis_at in ((_AXIS_LAST, 1, 2), (_AXIS_FIRST, 2, 1)):
        axes: dict[str, dict[str, int]] = {}
        spellings: dict[str, str] = {}
        for column, cell in enumerate(cells):
            if (found := pattern.fullmatch(cell)) and not _NOT_POSITION.search(found[name_at]):
                name = _POSITION.sub("", found[name_at])
                name = spellings.setdefault(name.lower(), name)
                axes.setdefault(name, {}).setdefault(found[axis_at].lower(), column)
        whole = {name: [own[a] for a in "xyz"] for name, own in axes.items() if len(own) == 3}
        best = max(best, whole, key=len)
    lengths = units & METRES.keys()
    return best, METRES[lengths.pop()] if len(lengths) == 1 else None


def _stacked(axes: dict[int, str], width: int, above: list[list[str]]) -> list[str]:
    """Column names from a row of X, Y, Z under rows that name each point once or three times."""
    rows = []
    for row in above[-6:]:
        spread = [*row, *[""] * width][:width]
        for column in sorted(axes):
            if not spread[column] and axes[column].lower() != "x":
                spread[column] = spread[column - 1]
        rows.append(spread)
    names = max(rows, key=lambda row: len({row[i] for i in axes if re.search("[g-zG-Z]", row[i])}))
    return [
        f"{names[i]}_{axes[i]}"
        if i in axes and not any(_NOT_POSITION.match(r[i]) for r in rows)
        else ""
        for i in range(width)
    ]


def _stated_rate(above: list[list[str]]) -> float:
    """A rate above the header: `Frame Rate,120`, `fps: 30`, or Vicon's, under `Trajectories`."""
    cells = [part for row in above for cell in row for part in re.split("[:=]", cell) if part]
    found = {
        _letters(key): value(cell.lower().removesuffix("hz"))
        for key, cell in zip(cells, cells[1:], strict=False)  # noqa: RUF007
        if _RATE.fullmatch(_letters(key))
    }
    return next((rate for rate in found.values() if rate and rate > 0), 0.0)


def _seconds(times: NDArray[np.float64], key: str) -> tuple[NDArray[np.float64], list[Note]]:
    """Frames lie between 0.5 ms and 0.5 s apart, which tells the unit where the name does not."""
    steps = np.diff(times)
    steps = steps[steps > 0]
    step = float(np.median(steps)) if len(steps) else 0.0
    if key.endswith(("ms", "msec", "millis", "milliseconds")):
        return times / 1e3, []
    if step < 0.5 or key.endswith(("sec", "secs", "seconds")):
        return times, []
    if step == 1:
        raise MotionError("the time rises by 1 a row, like a frame number: give it in seconds")
    name, per_second = next(
        (unit for unit in (("milli", 1e3), ("micro", 1e6)) if step < unit[1] / 2), ("nano", 1e9)
    )
    return times / per_second, [Note("rate", f"The time column was taken as {name}seconds.")]


def _by_joint(rows: Iterator[Row], header: _Header, clock: int | None) -> tuple[list[str], Table]:
    """Spread a table with one row for each joint and frame."""
    if clock is None:
        raise MotionError("the table has no `time` or `frame` column")
    label = next(i for i, key in enumerate(header.keys) if key in _JOINT_COLUMNS)
    names: dict[str, int] = {}

    def indexed(row: Row) -> Row:
        line, cells = row[0], row[1] + [""] * (len(header.keys) - len(row[1]))
        if value(cells[clock]) is not None or value(cells[header.columns[""][0]]) is not None:
            cells[label] = str(names.setdefault(cells[label].strip(), len(names)))
            check_count(len(names), MAX_JOINTS, "joints")
        return line, cells

    columns = [*header.columns[""], label]
    values, times, numbered, notes = numbers(
        map(indexed, dense(rows, len(header.keys))), columns, clock, len(header.keys), None
    )
    moments, first, frames = np.unique(times, return_index=True, return_inverse=True)
    joints = np.nan_to_num(values[:, 3]).astype(np.intp).clip(0, max(len(names) - 1, 0))
    if not names or len(moments) * len(names) > 5 * len(times):
        raise MotionError("the rows of one frame do not share their time")
    if len(np.unique(frames * len(names) + joints)) < len(times):
        raise MotionError("a joint has two rows at one time, as in a file of several takes")
    spread = np.full((len(moments), len(names), 3), np.nan, np.float32)
    spread[frames, joints] = values[:, :3]
    return list(names), Table(spread.reshape(len(moments), -1), moments, numbered[first], notes)
