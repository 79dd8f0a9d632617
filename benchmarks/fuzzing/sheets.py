"""Sheets of labels, ranges and ratings, as text and as workbooks."""

import io
import zipfile
from importlib import import_module
from pathlib import Path
from random import Random

from benchmarks.fuzzing.documents import zipped
from benchmarks.fuzzing.target import PART, Target
from kinesphere import startup

_FILES = {name: name for name in ("a.bvh", "day 1/b.bvh", "day 2.zip/b.bvh")}
_LABELS = 'file,actor,emotion,take\na.bvh,Zoé,joy,01\nday 1\\B,"Lee, A",anger,2\nc.bvh,NA,fear,\n'


def _saved(*texts: str) -> list[bytes]:
    """Each text, and the first also as a French spreadsheet and as Excel's Unicode text."""
    french, tabbed = "Title\r\n\r\n" + texts[0].replace(",", ";"), texts[0].replace(",", "\t")
    return [*(text.encode() for text in texts), french.encode("cp1252"), tabbed.encode("utf-16")]


def labels(_: Path) -> Target:
    from corpus.labels.sheet import from_sheet

    return Target(lambda data: from_sheet(data, "labels.csv", _FILES), _saved(_LABELS))


def ranges(_: Path) -> Target:
    startup.open_database()
    from corpus.labels.ranges import read_ranges
    from labs.models import Lab

    corpus = Lab.objects.create(name="Lab").corpora.create(name="Takes")
    actor = corpus.actors.create(name="Ann", code="A")
    for name in _FILES:
        corpus.recordings.create(
            actor=actor, source_name=name, digest=name, motion_digest=name, rate=100, frames=20_000
        )
    seeds = _saved(
        "file,start,end,emotion\na.bvh,1.5,83.25,joy\na,1:30,0:01:40.5,fear\n",
        "file,first frame,End [ms],duration\nday 1/b,150,83250,81.75 s\n",
    )
    return Target(lambda data: read_ranges(corpus, data, "cuts.csv"), seeds)


def ratings(_: Path) -> Target:
    from analysis.perception.sheet import read_ratings

    pick, emotions = Random(0).choice, ["joy", "anger", "fear"]
    pairs = [f"r{rater},c{clip},{emotions[clip]}" for rater in range(3) for clip in range(3)]

    def sheet(headings: str, *cells: list[str]) -> str:
        rows = (",".join([pair, *map(pick, cells)]) for pair in pairs)
        return "\n".join([f"rater,stimulus,intended,{headings}", *rows, ""])

    points = list("12345")
    seeds = _saved(
        sheet("response,speed,age,pool", [*emotions, "don't know"], points, ["31"], ["a", "b"]),
        sheet("joy,anger,fear", points, points, points),
        sheet("guess,trial", [*emotions, "joy|fear"], points),
        "stimulus,intended,joy,anger\nc1,joy,7,1\nc2,anger,0,8\n",
    )
    return Target(lambda data: read_ratings(data, "ratings.csv"), seeds)


def _xlsx(rows: list[list[str]]) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(packed := io.BytesIO()) as book:
        tab = book.add_worksheet()
        for line, row in enumerate(rows):
            tab.write_row(line, 0, row)
        tab.merge_range(1, 4, 2, 4, "merged")
        tab.write_number(3, 3, 1.5, book.add_format({"num_format": "mm:ss"}))
    return _unpacked(packed.getvalue())


def _unpacked(workbook: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        names = (n for n in archive.namelist() if "theme" not in n and "docProps" not in n)
        return PART.join(name.encode() + b"\n" + archive.read(name) for name in names)


def _ods(rows: list[list[str]]) -> bytes:
    write = import_module("tests.corpus.spreadsheets")  # by name: the tests have no annotations
    return _unpacked(write.ods({"Labels": rows}, merged=(1, 1)))


def workbook(_: Path) -> Target:
    """An input holds the members unpacked, or no change would get past the zip's checksums."""
    from corpus.labels.sheet import from_sheet

    def read(data: bytes) -> None:
        parts = (part.partition(b"\n") for part in data.split(PART))
        members = {n[:99].decode("latin-1").partition("\0")[0]: text for n, _, text in parts}
        from_sheet(zipped(members), "labels.xlsx", _FILES)

    rows = [["file", "actor", "emotion", "take"], *([name, "Ann", "joy", "1"] for name in _FILES)]
    return Target(read, [_xlsx(rows), _ods(rows)])
