import io
import os
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.importing import sources
from labs.errors import InputError


def walked(root, max_bytes=2**20):
    found = sources.walk(root, lambda name: name.endswith(".bvh"), max_bytes, lambda *_: None)
    return {source.name: source.error or source.data for source in found}


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(members, mode="w:xz"):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        link = tarfile.TarInfo("link.bvh")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
        archive.addfile(link)
    return out.getvalue()


def test_folders_and_archives_without_their_litter(tmp_path):
    inner = zipped({"x\\b.bvh": b"b", "__MACOSX/x/._b.bvh": b"", "../up.bvh": b"u"})
    (tmp_path / "day").mkdir()
    (tmp_path / "day" / "loop").symlink_to(tmp_path)
    (tmp_path / "day" / "pack.TAR.XZ").write_bytes(tarred({"./a.bvh": b"a", "in.zip": inner}))
    (tmp_path / "notes.txt").write_text("unread")
    (tmp_path / ".DS_Store").write_text("")
    assert walked(tmp_path) == {
        "notes.txt": None,
        "day/pack.TAR.XZ/a.bvh": b"a",
        "day/pack.TAR.XZ/in.zip/x/b.bvh": b"b",
        "day/pack.TAR.XZ/in.zip/up.bvh": b"u",
    }


def test_each_limit_refuses_only_what_passes_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "FREE_EXPANSION", 0)
    (tmp_path / "deep.zip").write_bytes(zipped({"2.zip": zipped({"3.zip": zipped({})})}))
    (tmp_path / "swollen.zip").write_bytes(zipped({"zeros.txt": bytes(2**21)}))
    (tmp_path / "large.bvh").write_bytes(bytes(2**20 + 1))
    (tmp_path / "fine.bvh").write_bytes(b"fine")
    assert walked(tmp_path) == {
        "deep.zip/2.zip/3.zip": "archives may lie 2 deep at most",
        "swollen.zip": "it unpacks to more than 200 times its size",
        "large.bvh": "it is larger than the limit of 1 MB",
        "fine.bvh": b"fine",
    }


@given(data=st.data(), kind=st.sampled_from(["zip", "tar.gz", "tar.xz", "tar.bz2"]))
def test_a_damaged_archive_never_gives_wrong_content_unnoticed(tmp_path_factory, data, kind):
    members = {"a.bvh": bytes(range(256)) * 8, "b.bvh": b"b" * 999}
    packed = bytearray(zipped(members) if kind == "zip" else tarred(members, f"w:{kind[4:]}"))
    place = data.draw(st.integers(0, len(packed) - 1))
    if data.draw(st.booleans()):
        del packed[place:]
    else:
        packed[place] ^= 0xFF
    file = tmp_path_factory.mktemp("damaged") / f"pack.{kind}"
    file.write_bytes(packed)
    found = walked(file)
    contents = [content for content in found.values() if isinstance(content, bytes)]
    assert file.name in found or all(content in members.values() for content in contents)


def test_what_cannot_be_opened_is_reported_not_skipped(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "away.bvh").symlink_to(tmp_path / "unmounted")
    scan = os.scandir

    def refusing(path):  # no mode keeps root out
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert walked(tmp_path) == {
        "locked": "it cannot be read: Permission denied",
        "away.bvh": "it cannot be read: No such file or directory",
    }
    with pytest.raises(PermissionError):
        walked(tmp_path / "locked")


def test_too_many_files_are_refused_before_one_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILES", 1)
    for name in ("a.bvh", "b.bvh"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="1 files at most"):
        next(sources.walk(tmp_path, bool, 1, print))


def test_accents_survive_a_zip_that_does_not_flag_them(tmp_path):
    (tmp_path / "mac.zip").write_bytes(zipped({"Zo__.bvh": b"z"}).replace(b"__", "ë".encode()))
    (tmp_path / "dos.zip").write_bytes(zipped({"Zo#.bvh": b"z"}).replace(b"o#", b"o\x89"))
    assert set(walked(tmp_path)) == {"mac.zip/Zoë.bvh", "dos.zip/Zoë.bvh"}


def test_impossible_names_offsets_and_sizes_fail_that_archive_alone(tmp_path):
    (tmp_path / "nameless.zip").write_bytes(zipped({zipfile.ZipInfo(""): b"", "a.bvh": b"a"}))
    (tmp_path / "long.zip").write_bytes(zipped({"x/" * 600 + "a.bvh": b"a"}))
    before_its_start = bytearray(zipped({"a.bvh": b"a"}))
    before_its_start[-5] += 1
    (tmp_path / "outer.zip").write_bytes(zipped({"inner.zip": bytes(before_its_start)}))
    member = tarfile.TarInfo("a.bvh")
    member.type, member.size = tarfile.GNUTYPE_LONGNAME, 2**70
    (tmp_path / "vast.tar").write_bytes(member.tobuf(tarfile.GNU_FORMAT))
    found = walked(tmp_path)
    assert found["nameless.zip/a.bvh"] == b"a"
    assert "damaged" in found["outer.zip/inner.zip/a.bvh"]
    assert "damaged" in found["vast.tar"]
    assert "its path is longer than 1,024 characters" in found.values()


def test_progress_moves_within_one_archive(tmp_path):
    with tarfile.open(tmp_path / "takes.tar", "w") as archive:
        for name in "abcd":
            member = tarfile.TarInfo(f"{name}.bvh")
            member.size = 10**6
            archive.addfile(member, io.BytesIO(bytes(member.size)))
    shares = []
    list(sources.walk(tmp_path, bool, 10**6, lambda done, total: shares.append(done / total)))
    assert shares == pytest.approx([0, 0.25, 0.5, 0.75], abs=0.01)
