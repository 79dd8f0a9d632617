"""Archives and installations that restore must not take, and rows from elsewhere."""

import io
import json
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.db import connection

from kinesphere.backups import archive as layout
from kinesphere.backups import restoring, schema
from labs import accounts, files, jobs
from labs.errors import InputError
from labs.models import Job, Lab, User
from tests.kinesphere.backups.test_backups import store


@pytest.fixture
def archive(site, cast):
    store("labs/1/a", b"content")
    jobs.enqueue(cast.lab, "features", "Features")
    made = site.back_up()
    site.empty()
    return made


def rewritten(archive, change):
    """With a right checksum. `change` edits a dictionary of the members' contents."""
    with tarfile.open(archive) as tar:
        members = {each.name: tar.extractfile(each).read() for each in tar}
    del members[layout.CHECKSUM]
    change(members)
    with layout.writing(target := archive.with_name("rewritten.tar")) as out:
        for name, content in members.items():
            out.link(name, content) if isinstance(content, str) else out.add(name, content)
    return target


def header(**changes):
    def change(members):
        members[layout.HEADER] = json.dumps(json.loads(members[layout.HEADER]) | changes).encode()

    return change


def job(**changes):
    def change(members):
        name, out = "tables/labs_job/00000.parquet", io.BytesIO()
        (row,) = pq.read_table(pa.BufferReader(members[name])).to_pylist()
        pq.write_table(pa.Table.from_pylist([row | changes]), out)
        members[name] = out.getvalue()

    return change


def refused(site, archive, message):
    with pytest.raises(InputError, match=message) as raised:
        site.restore(archive)
    assert "\n" not in str(raised.value)
    assert (Lab.objects.exists(), files.listed("labs"), files.listed("backups")) == (False, {}, {})


@pytest.mark.once
def test_damage_anywhere_is_found(site, archive):
    whole = archive.read_bytes()
    places = [30, 600, len(whole) // 2, whole.index(b"content\0"), len(whole) - 1500]
    for at in [*places, len(whole) - 1]:
        for bad in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            archive.write_bytes(bad)
            refused(site, archive, "is damaged or cut short")
    for foreign in (b"", b"file,actor\n"):
        archive.write_bytes(foreign)
        refused(site, archive, "is not a Kinesphere backup")


@pytest.mark.once
def test_members_stay_among_the_stored_files(site, archive):
    names = ["../x", "/x", "files/../x", "files/labs/../../x", "files//x", "files/cache/x", "x"]
    for added in [*({name: b""} for name in names), {"files/labs/x": "files/../secret-key"}]:
        refused(site, rewritten(archive, lambda m, added=added: m.update(added)), "has no place")
    refused(site, rewritten(archive, lambda m: m.update({"files/labs/1/a/b": b""})), "contradict")


@pytest.mark.once
def test_a_newer_version_s_archive_is_refused(site, archive):
    for newer in (
        header(format=layout.FORMAT + 1, tables=None),
        header(version="99.0"),
        header(migrations=[["labs", "9999_later"]]),
    ):
        refused(site, rewritten(archive, newer), "from a newer version")


def test_rows_that_do_not_fit_undo_the_restore(site, archive):
    refused(site, rewritten(archive, job(lab_id=999999)), "refuses the backup's rows")
    unreadable = {"tables/labs_job/00000.parquet": b"PAR1"}
    refused(site, rewritten(archive, lambda m: m.update(unreadable)), "labs_job cannot be read")
    assert site.restore(archive).files == 1


def test_only_an_empty_installation_is_filled(site, archive):
    store("labs/1/theirs", b"x")
    with pytest.raises(InputError, match="has files already"):
        site.restore(archive)
    files.store().mark(restoring.UNFINISHED)  # as a killed restore leaves it
    accounts.first_owner_link()  # as a first start does
    site.restore(archive)
    with pytest.raises(InputError, match="has data already"):
        site.restore(archive)
    assert (files.listed("labs"), Lab.objects.count()) == ({"1/a": 7}, 2)


def test_what_sqlite_alone_can_hold_is_kept_or_named(site, archive):
    params = {"large": [1e22, -1.5e300], "text": "1e+5 \\u0000 😀", "odd": "\0 \ud83d"}
    if connection.vendor == "postgresql":
        refused(site, rewritten(archive, job(title="x" * 301)), "labs_job.title holds a text")
    notes = site.restore(rewritten(archive, job(title="a\0", params=json.dumps(params)))).notes
    if connection.vendor == "postgresql":
        assert [note.split(":")[0] for note in notes] == ["labs_job.title", "labs_job.params"]
        params["odd"] = "\ufffd \ufffd"
    assert repr(sorted(Job.objects.get().params.items())) == repr(sorted(params.items()))


def test_an_older_database_is_backed_up_as_it_is_and_migrated_when_restored(site):
    latest = schema.applied()
    first = [each for each in latest if each[0] in ("auth", "contenttypes")]
    schema.drop()
    schema.migrate_to(first := [*first, ("labs", "0001_initial")])
    schema.models_at(first)["labs_user"].objects.create(email="early@example.org")
    archive = site.back_up()
    assert schema.applied() == sorted(first)
    schema.drop()
    site.restore(archive)
    assert (schema.applied(), User.objects.get().email) == (latest, "early@example.org")
