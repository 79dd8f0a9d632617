import io

import pytest
import xlsxwriter

from corpus.labels.sheet import from_sheet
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
