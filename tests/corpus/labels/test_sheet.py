import io

import pytest
import xlsxwriter

from corpus.labels.sheet import bundle, from_sheet
from labs.errors import InputError

FILES = {"day 1/a.bvh": "1", "pack.zip/day 1/b.bvh": "2"}
LABELS = {
    "day 1/a.bvh": {"actor": "Zoë", "emotion": "anger", "take": "1"},
    "pack.zip/day 1/b.bvh": {"actor": "Zoë", "emotion": "panic fear", "take": "2"},
}
CLEAN = "file,actor,emotion,take\nday 1/a.bvh,Zoë,anger,1\nday 1/b.bvh,Zoë,panic fear,2\n"

SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "title": ("Labels, session 1\n\nfile\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n").encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "header twice": CLEAN.replace(",1\n", ",1\nfile,actor,emotion,take\n").encode(),
    "case and spaces": CLEAN.replace("anger", " Anger ").replace("c f", "c\xa0 F").encode(),
    "headings": CLEAN.replace("file,actor,emotion", "File Name,Subject_ID, EMOTION").encode(),
    "backslashes": CLEAN.replace("day 1/", "C:\\Mocap\\Day 1\\").encode(),
    "bare names": CLEAN.replace("day 1/", "").replace(".bvh", "").encode(),
    "through the archive": CLEAN.replace("day 1/b", "./pack/day 1/B").encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").encode(),
    "numbers": CLEAN.replace(",1\n", ",001\n").replace(",2\n", ",2.0\n").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved_the_labels_are_the_same(how):
    result = from_sheet(SAVED[how], "labels.csv", FILES)
    assert (result.labels, result.problems, result.missing) == (LABELS, {}, [])


def test_a_workbook_with_notes_first_a_title_and_merged_cells():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        book.add_worksheet().write(0, 0, "Notes")
        tab = book.add_worksheet()
        tab.write(0, 1, "A title")
        tab.write_row(2, 1, ["File", "Emotion", "Take", "Actor"])
        tab.write_row(3, 1, ["a.bvh", "Anger", 1])
        tab.write_row(4, 1, ["b.bvh", "panic fear", 2])
        tab.merge_range(3, 4, 4, 4, "Zoë")
    assert from_sheet(saved.getvalue(), "LABELS.XLSX", FILES).labels == LABELS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.bvh,anger\n", "needs a column 'file'"),
        ("file,mood\na.bvh,anger\n", "none of the columns actor, emotion"),
        ("file,emotion,Emotion\na.bvh,x,y\n", "both 'emotion' and 'Emotion'"),
        ("file,emotion\na.bvh,anger, mild\n", "line 2 has more cells"),
        (
            'file,emotion\na.bvh,"anger\nb.bvh,joy\n',
            "line 2 has a line break in a cell, or a quote",
        ),
        ("file,emotion\nz.bvh,anger\n", "names none of the files"),
        (f"file,emotion\na.bvh,{'x' * 101}\n", "line 2: the emotion is longer"),
    ],
)
def test_a_sheet_that_cannot_be_used_says_why(text, message):
    with pytest.raises(InputError, match=message):
        from_sheet(text.encode(), "labels.csv", FILES)


def test_a_damaged_workbook_says_so():
    with pytest.raises(InputError, match="damaged"):
        from_sheet(b"PK\x03\x04 half", "labels.xlsx", FILES)


def test_doubt_about_one_file_leaves_the_others_alone():
    files = {"x/a.bvh": "1", "y/a.bvh": "2", "b.bvh": "3", "c.bvh": "4"}
    text = "file,emotion\na.bvh,joy\nb.bvh,joy\nb.bvh,anger\nc.bvh,joy\nc.bvh,Joy\nd.bvh,joy\n"
    result = from_sheet(text.encode(), "labels.csv", files)
    assert set(result.problems) == {"x/a.bvh", "y/a.bvh", "b.bvh"}
    assert result.problems["b.bvh"] == "lines 3 and 4 of the sheet disagree on it"
    assert (result.labels["c.bvh"], result.missing) == ({"emotion": "joy"}, ["d.bvh"])


def test_a_row_for_another_folder_does_not_label_a_namesake():
    text = "file,emotion\nold/a.bvh,joy\na.bvh,anger\n"
    assert from_sheet(text.encode(), "l.csv", {"a.bvh": "1"}).labels == {
        "a.bvh": {"emotion": "anger"}
    }


def emotions(result):
    return {name: labels["emotion"] for name, labels in result.labels.items()}


def test_each_folders_sheet_speaks_of_its_own_files():
    files = {"x/a.bvh": "1", "y.zip/bvh/a.bvh": "2", "y.zip/bvh/b.bvh": "3"}
    name, data = bundle(
        {
            "labels.csv": b"file,actor\nx/a.bvh,X\n",
            "x/labels.csv": b"file,emotion\na.bvh,joy\nb.bvh,joy\n",
            "y.zip/notes/labels.csv": b"file;emotion\na;anger\n",
        }
    )
    result = from_sheet(data, name, files)
    assert result.labels == {
        "x/a.bvh": {"actor": "X", "emotion": "joy"},
        "y.zip/bvh/a.bvh": {"emotion": "anger"},
    }
    assert (result.problems, result.missing) == ({}, ["b.bvh (x/labels.csv)"])


def test_among_several_sheets_the_one_at_fault_is_named():
    sheets = {"labels.csv": b"file,emotion\na,joy\n", "x/labels.csv": b"file,emotion\na,fear\n"}
    assert from_sheet(*bundle(sheets)[::-1], {"x/a.bvh": "1"}).problems == {
        "x/a.bvh": "line 2 of labels.csv and line 2 of x/labels.csv disagree on it"
    }
    with pytest.raises(InputError, match=r"^x/labels\.csv: no header"):
        from_sheet(*bundle(sheets | {"x/labels.csv": b""})[::-1], {"x/a.bvh": "1"})


def test_a_lone_sheet_in_a_folder_labels_others_only_where_that_is_safe():
    sheet = b"file,emotion\na.bvh,joy\nb.bvh,joy\ny/c.bvh,fear\n"
    files = {"x/a.bvh": "1", "y/b.bvh": "2", "y/c.bvh": "3"}
    assert len(from_sheet(sheet, "x/labels.csv", files).labels) == 3
    result = from_sheet(sheet, "x/labels.csv", files | {"y/a.bvh": "4"})
    assert emotions(result) == {"x/a.bvh": "joy", "y/c.bvh": "fear"}
    assert (result.problems, result.missing) == ({}, ["b.bvh"])


def test_namesakes_in_archives_follow_their_own_rows():
    files = {"a.bvh": "0", "x.zip/a.bvh": "1", "y.zip/a.bvh": "2"}
    text = b"file,emotion\na.bvh,calm\nx/a.bvh,joy\ny.zip/a.bvh,fear\nz/a.bvh,anger\n"
    result = from_sheet(text, "labels.csv", files)
    assert emotions(result) == {"a.bvh": "calm", "x.zip/a.bvh": "joy", "y.zip/a.bvh": "fear"}
    assert (result.problems, result.missing) == ({}, ["z/a.bvh"])
