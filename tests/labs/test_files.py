import io
import uuid

import pytest

from labs import files, uploads
from labs.errors import InputError
from labs.spreadsheets import write_csv
from labs.storage import folder


def test_nothing_appears_from_a_block_that_breaks_off(cast):
    def write():
        with files.saving() as draft_of:
            draft_of("a/b.txt").write_text("half")
            raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        write()
    assert [path.name for path in files.path("").rglob("*")] == ["scratch"]


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "", ".", "a\0b", "x" * 300])
def test_an_upload_stays_in_its_folder(cast, name):
    with pytest.raises(InputError, match="no path inside a folder"):
        uploads.receive(cast.owner, uuid.uuid4(), name, io.BytesIO(b"x"), 1)


def test_a_cut_upload_is_not_kept(cast):
    batch = uuid.uuid4()
    with pytest.raises(InputError, match="did not arrive whole"):
        uploads.receive(cast.owner, batch, "a.bvh", io.BytesIO(b"x"), 2)
    assert not files.path(uploads.folder_of(cast.owner, batch)).exists()


def test_text_in_a_table_never_becomes_a_formula():
    out = io.StringIO()
    write_csv(out, ["a"], [["=1+1", "@x", "-x", -1.5, True, None, float("nan"), "a,b"]])
    assert out.getvalue() == "a\n'=1+1,'@x,'-x,-1.5,true,,,\"a,b\"\n"


def test_every_draft_is_on_disk_before_any_takes_its_name(monkeypatch):
    flushed = []
    monkeypatch.setattr(folder, "flush", lambda at: flushed.append((at, files.path("a").exists())))
    with files.saving() as draft_of:
        drafts = [draft_of(f"a/{number}") for number in range(20)]
        for draft in drafts:
            draft.touch()
    assert sorted(flushed[:-1]) == sorted((draft, False) for draft in drafts)
    assert flushed[-1] == (files.path("a"), True)
