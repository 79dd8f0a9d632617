"""Cutting recordings by a sheet of time ranges, with one row a clip."""

from collections import defaultdict
from dataclasses import dataclass, replace

from corpus.labels import times
from corpus.labels.paths import FileIndex
from corpus.labels.sheet import FILE_COLUMN
from corpus.labels.values import FIELDS, from_row
from corpus.labels.vocabulary import relabel
from corpus.models import Corpus, Recording, Segment
from corpus.segments import Cut, check_count, check_motion, cut_all, frames_of
from corpus.sheets import Row, read_sheet
from corpus.turns import in_turns
from labs.errors import InputError

_EDGES = {
    "start": ("start", "begin", "onset", "from", "first", "in"),
    "end": ("end", "stop", "finish", "to", "last", "out"),
    "duration": ("duration", "length", "dur"),
}
_CLOCKS = ("mm:ss", "m:ss", "min:sec", "h:mm:ss", "hh:mm:ss", "hh:mm:ss.ms", "h:mm:ss.mmm")
TURN = 2000  # clips made in one transaction
_AGREEMENT = 0.05  # seconds by which two columns that say the same may differ


def _headings(words: tuple[str, ...], unit: str) -> tuple[str, ...]:
    forms: tuple[str, ...] = ("{0} {1}", "{0} time {1}", "{1} {0}", "{0} in {1}")
    units = times.UNITS.get(unit, ("", "time", *_CLOCKS))
    if not unit:
        forms = forms[:3]
    return tuple(form.format(word, name) for word in words for name in units for form in forms)


# Each column of times, with the edge that it gives and its unit.
_TIMES = {f"{edge} {unit}".strip(): (edge, unit) for edge in _EDGES for unit in ("", *times.UNITS)}
_COLUMNS = {
    **FILE_COLUMN,
    **FIELDS,
    **{column: _headings(_EDGES[edge], unit) for column, (edge, unit) in _TIMES.items()},
}


@dataclass(frozen=True)
class Ranges:
    cuts: dict[Recording, list[Cut]]
    missing: list[str]  # in the sheet, but not in the corpus


def read_ranges(corpus: Corpus, data: bytes, sheet_name: str) -> Ranges:
    rows = read_sheet(data, sheet_name, _COLUMNS, ["file"])
    if not rows:
        raise InputError(f"{sheet_name} has no rows")
    edges = {_TIMES[column][0] for column in rows[0].cells if column in _TIMES}
    if "start" not in edges or len(edges) < 2:
        raise InputError(
            f"{sheet_name}: it needs a column 'start', and 'end' or 'duration'; "
            "a heading may add the unit, as in 'start frame' or 'start (ms)'"
        )
    by_name = defaultdict(list)
    for name, pk in corpus.recordings.values_list("source_name", "pk"):
        by_name[name].append(pk)
    index = FileIndex({name: name for name in by_name})
    files = {row.cells["file"] for row in rows}
    meant = {file: [pk for name in index.find(file)[0] for pk in by_name[name]] for file in files}
    recordings = corpus.recordings.defer("notes").in_bulk(
        {pk for ids in meant.values() for pk in ids}
    )
    marks = times.decimal_marks(row.cells[c] for row in rows for c in row.cells if c in _TIMES)
    cuts: dict[Recording, list[Cut]] = defaultdict(list)
    lines: dict[tuple[int, tuple[int, int]], int] = {}
    for row in rows:
        try:
            if recording := _only(row, [recordings[pk] for pk in meant[row.cells["file"]]]):
                cut = _cut(row, recording, marks)
                line = lines.setdefault((recording.pk, frames_of(recording, cut)), row.line)
                if line != row.line:
                    raise InputError(f"line {line} has the same range")
                cuts[recording].append(cut)
        except InputError as error:
            raise InputError(f"{sheet_name}, line {row.line}: {error}") from None
    if not cuts:
        first = rows[0].cells["file"]
        raise InputError(f"{sheet_name} names none of the recordings: '{first}' is its first")
    return Ranges(dict(cuts), sorted(file for file in files if not meant[file]))


def _only(row: Row, recordings: list[Recording]) -> Recording | None:
    if not row.cells["file"]:
        raise InputError("it names no file: repeat the name on every row")
    if len(recordings) > 1:
        one, other = (recording.source_name for recording in recordings[:2])
        if one == other:
            raise InputError(f"several recordings are named {one}: cut them in the editor")
        raise InputError(f"it could mean {one} or {other}: give its folder and suffix too")
    return recordings[0] if recordings else None


def _cut(row: Row, recording: Recording, marks: set[str]) -> Cut:
    check_motion(recording)
    given = defaultdict(list)
    for column, (edge, unit) in _TIMES.items():
        if text := row.cells.get(column):
            given[edge].append(times.seconds(text, unit, recording.rate, recording.duration, marks))
    if not given["start"] or not (given["end"] or given["duration"]):
        raise InputError("it needs a start, and an end or a duration")
    starts = given["start"]
    ends = given["end"] + [starts[0] + duration for duration in given["duration"]]
    for edge, values in (("start", starts), ("end", ends)):
        if max(values) - min(values) > _AGREEMENT + 1 / recording.rate:
            raise InputError(
                f"its columns put the {edge} at {min(values):g} s and at {max(values):g} s"
            )
    return Cut(starts[0], ends[0], from_row(row))


def apply_ranges(
    corpus: Corpus, ranges: Ranges, widen_consent: bool = False, keep: bool = True
) -> None:
    """The sheet's rows replace the clips of the recordings that it names.

    Whatever can be refused is refused before anything changes. Without `keep`, that is all.
    """
    actors = {}
    for recording, cuts in ranges.cuts.items():
        check_count(recording, cuts)
        names = {
            c.labels["actor"].casefold(): c.labels["actor"] for c in cuts if "actor" in c.labels
        }
        if len(names) > 1:
            both = " and ".join(list(names.values())[:2])
            raise InputError(f"{recording.source_name} has one actor, but the sheet names {both}")
        if names:
            actors[recording.pk] = {"actor": names.popitem()[1]}
    wholes = Segment.objects.filter(recording__corpus=corpus, whole=True).only("recording")
    moves = {
        s: actors[s.recording_id] for s in (wholes if actors else ()) if s.recording_id in actors
    }
    relabel(corpus, moves, widen_consent, keep)
    if keep:
        size = TURN * len(ranges.cuts) // sum(map(len, ranges.cuts.values()))
        for share in in_turns(list(ranges.cuts), max(size, 1)):
            cut_all(corpus, {r: [_without_actor(cut) for cut in ranges.cuts[r]] for r in share})


def _without_actor(cut: Cut) -> Cut:
    return replace(cut, labels={**cut.labels, "actor": ""})
