import json
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from kinesphere import cli, health
from labs import files, jobs, presence
from labs.models import Job
from tests.kinesphere.conftest import Installation


def test_a_check_makes_no_installation(tmp_path):
    nothing = Installation(tmp_path, DATABASE_URL="")
    done = nothing.run("check")
    assert (done.returncode, nothing.home.exists()) == (1, False)
    assert done.stderr.startswith("kinesphere: there is no installation in")


def test_a_check_applies_no_migration(tmp_path):
    empty = Installation(tmp_path, DATABASE_URL="")
    empty.home.mkdir()
    (empty.home / "kinesphere.sqlite3").touch()
    done = empty.run("check", "--json")
    checks = json.loads(done.stdout)["checks"]
    assert (done.returncode, checks["database"]["ok"]) == (1, True)
    assert "not applied" in checks["migrations"]["detail"]
    assert b"CREATE TABLE" not in (empty.home / "kinesphere.sqlite3").read_bytes()


def test_a_service_is_well_only_while_it_runs(cast, settings, capsys, monkeypatch):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.setattr("kinesphere.startup.SQLITE_FILE", connection.settings_dict["NAME"])
    monkeypatch.setattr("kinesphere.startup.load", lambda: None)
    with presence.holding(health.on_this_machine("render")):
        assert cli.main(["check", "--only", "render"]) == 0
    assert cli.main(["check", "--only", "render"]) == 1
    assert "FAIL render     not running" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        ({}, (True, "0 running, 1 queued")),
        ({"due_at": timezone.now() - timedelta(hours=1)}, (False, "its workers take no jobs")),
        ({"error": "the disk is full"}, (False, "the disk is full")),
    ],
)
def test_a_queue_that_stands_still_is_not_well(cast, change, answer):
    jobs.enqueue(cast.lab, "render", "A job")
    Job.objects.update(**change)
    with presence.holding("render"):
        assert health.ask(lambda: health.workers("render")) == answer


def test_the_storage_is_left_as_it_was(cast, settings):
    assert health.ask(health.storage) == (True, "the folder was written and read back")
    assert list(files.store().under("")) == []
    assert [each for each in settings.MEDIA_ROOT.rglob("*") if each.is_file()] == []


def test_an_older_version_leaves_a_newer_database_alone(db):
    MigrationRecorder(connection).record_applied("labs", "9999_later")
    assert "newer version" in health.ask(health.migrations)[1]
