import io
from datetime import time

import pytest
import xlsxwriter

from corpus.labels.ranges import apply_ranges, read_ranges
from corpus.models import Recording, Segment
from labs.errors import InputError


@pytest.fixture
def corpus(cast):
    corpus = cast.lab.corpora.create(name="Takes")
    actor = corpus.actors.create(name="Ann", code="A")
    for name in ("day 1/a.bvh", "day 1/b.bvh", "day 2/b.bvh"):
        digests = {"digest": name, "motion_digest": name}
        recording = Recording.objects.create(
            corpus=corpus, actor=actor, source_name=name, rate=100, frames=20_000, **digests
        )
        recording.segments.create(start=0, stop=20_000, whole=True)
    return corpus


def cut(corpus, data, name="cuts.csv"):
    ranges = read_ranges(corpus, data, name)
    apply_ranges(corpus, ranges)
    clips = Segment.objects.filter(current=True, whole=False).order_by("start")
    return list(clips.values_list("start", "stop", "emotion__name")), ranges.missing


@pytest.mark.parametrize(
    "text",
    [
        "file,start,end,emotion\na.bvh,1.5,83.25,joy",
        "Session 4\n\nFile name;Onset (s);Duration (s);Emotion\nDAY 1\\A;1,5;81,75;Joy \n;;;",
        "file\tStart time\tEnd time\temotion\na\t0:01.5\t0:01:23.250\tjoy",
        "file,first frame,last_frame,emotion\na,150,8325,joy",
        "file,start_ms,End [ms],duration,emotion\na,1500,83250,81.75,joy",
    ],
)
def test_the_same_range_in_any_spelling(corpus, text):
    assert cut(corpus, text.encode()) == ([(150, 8325, "joy")], [])


@pytest.mark.services
def test_a_long_sheet_is_applied_in_turns_and_again_with_other_labels(corpus, monkeypatch):
    monkeypatch.setattr("corpus.labels.ranges.TURN", 2)
    sheet = "file,start,end,emotion\na,0,1,joy\nday 1/b,1,2,joy\nday 2/b,2,3,joy\na,{},4,{}"
    joyful = [(0, 100, "joy"), (100, 200, "joy"), (200, 300, "joy")]
    for start, emotion in ((3, "joy"), (3, "fear"), (2.5, "fear")):
        clips, _ = cut(corpus, sheet.format(start, emotion).encode())
        assert clips == [*joyful, (start * 100, 400, emotion)]
    assert (Segment.objects.count(), Segment.objects.filter(current=True).count()) == (7, 4)


def test_a_workbooks_time_cells(corpus):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        tab = book.add_worksheet()
        tab.write_row(0, 0, ["file", "start", "end"])
        tab.write_column(1, 0, ["a", "lost.bvh"])
        tab.write_datetime(1, 1, time(0, 0, 1, 500_000), book.add_format({"num_format": "mm:ss.0"}))
        tab.write_datetime(1, 2, time(0, 1, 23), book.add_format({"num_format": "[h]:mm:ss"}))
    assert cut(corpus, data.getvalue(), "cuts.xlsx") == ([(150, 8300, None)], ["lost.bvh"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,0,1,,", "line 3: it could mean day 1/b.bvh or day 2/b.bvh"),
        (",2,3,,", "line 3: it names no file"),
        ("a,2,,,", "line 3: it needs a start, and an end"),
        ("a,2,3,5,", "line 3: its columns put the end at 3 s and at 7 s"),
        ("a,0,1,,", "line 3: line 2 has the same range"),
        ("a,1500,2500,,", "line 3: .* lies outside"),
        ("a,2,3,,Ben", "has one actor, but the sheet names Ann and Ben"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_cut(corpus, row, cause):
    with pytest.raises(InputError, match=cause):
        cut(corpus, f"file,start,end,duration,actor\na,0,1,,Ann\n{row}".encode())
    assert not Segment.objects.filter(whole=False).exists()
