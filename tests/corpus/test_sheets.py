from datetime import date

import pytest

from corpus.labels.sheet import from_sheet
from corpus.numerals import number
from corpus.sheets import read_columns, read_sheet
from labs.errors import InputError
from tests.corpus.spreadsheets import ods, xlsx

COLUMNS = {"file": (), "actor": (), "take": ()}
HEADER, A, B = ["file", "actor", "take"], ["a", "Ann", "1"], ["b", "Ann", "2"]
TEXT = "file,actor,take\na,Ann,1\nb,Ann,2\n"


def read(data, name="s.csv"):
    rows = read_sheet(data if isinstance(data, bytes) else data.encode(), name, COLUMNS, ["file"])
    return [[row.cells[column] for column in COLUMNS] for row in rows]


@pytest.mark.parametrize(
    "data",
    [
        TEXT + "Total,,3\nMean:,,1.5\n",
        TEXT + ",Summe,3\n",
        TEXT + "\x1a",
        TEXT.replace("b,", "\ufeffFile, Actor,Take,\nb,"),
        TEXT.replace("Ann", "\u202aA\xadnn\u202c"),
        xlsx({"Empty": [HEADER], "Notes": [["file", "size"], ["a", 1]], "Day": [HEADER, A, B]}),
        xlsx({"Day": [HEADER, A, B], "Old": [HEADER, B]}, hidden=["Old"]),
        ods({"Notes": [["Pilot"]], "Day": [HEADER, A, B]}, merged=(1, 1)),
    ],
    ids=lambda data: str(len(data)),
)
def test_the_same_rows_however_they_are_saved(data):
    assert read(data) == [A, B]


def test_the_content_tells_a_workbook_from_text():
    assert read(TEXT, "s.xls") == read(xlsx({"Day": [HEADER, A, B]}), "s.csv") == [A, B]


def test_a_row_is_no_total_for_its_name_alone():
    assert read(TEXT + "total,Ann,3\n")[-1] == ["total", "Ann", "3"]
    assert read(TEXT + "c,Sum,3\n")[-1] == ["c", "Sum", "3"]
    assert len(read(TEXT + "average,,1\naverage,,2\n")) == 4


def test_a_number_cell_is_read_as_it_is_shown_and_beyond_doubt():
    rows = [HEADER, ["a", 0.1 + 0.2, 1.125], [123456789012, 7.0, 1e-7]]
    assert read(xlsx({"Day": rows})) == [["a", "0.3", "1.1250"], ["123456789012", "7", "1e-07"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xlsx({"Day 1": [HEADER, A], "Day 2": [HEADER[:2], B[:2]]}), "tabs 'Day 1' and 'Day 2'"),
        (ods({"Day 1": [HEADER, A], "Day 2": [HEADER, B]}), "tabs 'Day 1' and 'Day 2'"),
        (TEXT + "file,take,actor\nc,3,Ben\n", "line 4 is another header than line 1"),
        ("file,actor\nc,Ben\n" + TEXT, "line 3 is another header than line 1"),
        (TEXT + "c,#REF!,3\n", "line 4: the actor is the spreadsheet's error #REF!"),
        (ods({"Day": [HEADER, ["c", "#NAME?", "3"]]}), "line 2: the actor is the spreadsheet's"),
        (TEXT + "c,1.23457E+11,3\n", "line 4: .* a long number that a spreadsheet has rounded"),
        (xlsx({"Day": [HEADER, *[[]] * 10**6, [None] * 30 + [1]]}), "far outside its table"),
        (ods({"Day": [HEADER, A * 7]}, repeated=10**6), "far outside its table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_what_would_be_read_wrongly_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.parametrize(
    "data",
    [
        xlsx({"Day": [HEADER, ["a", "Ann", date(2024, 1, 2)]]}),
        *(f"file,take\na,{take}".encode() for take in ("02-Jan", "01. Mai", "1/2/2024")),
    ],
    ids=lambda data: str(len(data)),
)
def test_a_take_that_became_a_date_is_refused(data):
    with pytest.raises(InputError, match="line 2: the take is the date"):
        from_sheet(data, "labels.csv", {"a.bvh": "1"})


def test_a_word_processor_or_spreadsheet_makes_no_second_label_or_file():
    text = "file,actor,emotion\n7,O\u2019Neil,Joy.\n0,O'Neil,\uff4a\uff4f\uff59\n"
    labels = from_sheet(text.encode(), "labels.csv", {"007.bvh": "1", "00.bvh": "2"}).labels
    assert labels == {name: {"actor": "O'Neil", "emotion": "joy"} for name in ("007.bvh", "00.bvh")}


def test_a_wide_header_over_short_rows_is_never_filled_out():
    rows = b"\na" * 20_000
    assert len(read(b"file,actor,take" + b"," * 100_000 + rows)) == 20_000
    for count, cause in ((299, "far shorter than the header"), (300, "more than 300 columns")):
        header = ",".join(["file", *map(str, range(count))]).encode()
        with pytest.raises(InputError, match=cause):
            read_columns(header + rows, "s.csv", COLUMNS, ["file"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 200", 1200),
        ("1\u202f200,5", 1200.5),
        ("1'200", 1200),
        ("1.200.300", 1_200_300),
        ("\u22121,200.5", -1200.5),
        ("1,200", 1.2),
        ("1_2", None),
        ("1,2,3", None),
    ],
)
def test_numbers(text, value):
    assert number(text) == value


def test_utf8_is_utf8_however_little_it_looks_like_prose():
    assert read("file,actor,take\na,Ж,1\nb,Zoé,2\n") == [["a", "Ж", "1"], ["b", "Zoé", "2"]]
