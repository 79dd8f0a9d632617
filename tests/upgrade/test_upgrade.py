"""Data written by each released version opens, whole, in this one.

Before a release, `python -m tests.upgrade.make` adds its archive. A released one never changes.
"""

import json
import lzma

import pytest

from kinesphere import startup
from kinesphere.backups import restoring, schema
from kinesphere.backups.archive import Reader
from labs.models import User
from studies.models import Participant
from tests import factories
from tests.upgrade import observing, sample
from tests.upgrade.make import ARCHIVES, KEY

# Columns that a later migration rewrites or removes on purpose, each with the test that covers it.
MIGRATED = {}
# Pages that have a new address.
MOVED = {}

each_version = pytest.mark.parametrize("version", [path.stem for path in ARCHIVES.glob("*.json")])


@pytest.fixture
def record(version):
    return json.loads((ARCHIVES / f"{version}.json").read_text())


@pytest.fixture
def archive(version, transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT, settings.SECRET_KEY = tmp_path / "stored", KEY
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    path = tmp_path / "sample.tar"
    path.write_bytes(lzma.decompress((ARCHIVES / f"{version}.tar.xz").read_bytes()))
    return path


def assert_whole(record):
    for part, found in (
        ("columns", observing.columns()),
        ("files", observing.stored()),
        ("readings", observing.readings()),
    ):
        wanted = {name: value for name, value in record[part].items() if name not in MIGRATED}
        assert {name: found.get(name) for name in wanted} == wanted


@each_version
def test_its_migrations_are_as_they_were(record):
    found = {name: observing.migration(*name.split(".")) for name in record["migrations"]}
    assert found == record["migrations"], "write a new migration, and leave a released one alone"


@each_version
def test_its_backup_opens(archive, record):
    assert restoring.restore(archive, lambda *_: None).notes == []
    assert_whole(record)
    assert User.objects.get(email=sample.OWNER).check_password(sample.PASSWORD)
    client = observing.browser()
    assert {each: observing.fetch(client, each) for each in record["downloads"]} == (
        record["downloads"]
    )
    answers = {page: client.get(MOVED.get(page, page)).status_code for page in record["pages"]}
    assert {page: status for page, status in answers.items() if status != 200} == {}
    assert factories.rate_all(Participant.objects.get(state="active")).state == "finished"


@each_version
def test_its_installation_is_upgraded_in_place(archive, record, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(restoring, "call_command", lambda *_, **__: None)
        restoring.restore(archive, lambda *_: None)
    with archive.open("rb") as file:
        assert schema.applied() == Reader(file, "").header.migrations
    monkeypatch.setattr(startup, "load", lambda: None)
    startup.open_database()
    assert startup.unapplied_migrations() == 0
    assert_whole(record)


def test_there_is_an_archive():
    assert list(ARCHIVES.glob("*.json"))
