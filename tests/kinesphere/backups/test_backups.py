import datetime
import json
import os
import random
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import JSONField, Value
from django.utils import timezone

from analysis import runs
from analysis.models import Run
from analysis.models.sequences import Master
from corpus.models import Import
from kinesphere.backups import dumping, schema, secret
from labs import files, jobs
from labs.models import Job, Lab
from labs.storage import holding
from studies import taking
from studies.models import Participant, Trial, new_secret
from tests import buckets, factories
from tests.kinesphere.backups.results import results, undrawn
from tests.kinesphere.conftest import Installation


def store(name, content):
    with files.saving() as draft_of:
        draft_of(name).write_bytes(content)


def stored():
    return {name: files.path(f"labs/{name}").read_bytes() for name in files.listed("labs")}


def rows():
    def plain(row):
        return [bytes(value) if isinstance(value, memoryview) else value for value in row]

    models = apps.get_models(include_auto_created=True)
    return {m: [plain(row) for row in m._base_manager.order_by("pk").values_list()] for m in models}


def rate_at_random(participant, chance):
    study, emotions = participant.pool.study, ["anger", "sadness"]
    for trial in taking.remaining(participant):
        perceived = chance.sample(emotions, chance.randint(1, 2))
        taking.rate(participant, trial, factories.answers(study, perceived, chance.randint(1, 5)))
        yield trial.pk
    assert taking.remaining(participant) == []


def through_sqlite_and_a_bucket(site, archive, before):
    other = Installation(site.folder, DATABASE_URL="", **buckets.variables(buckets.empty()))
    assert other.run("restore", archive).stderr == ""
    assert (other.home / "secret-key").read_text().strip() == site.settings.SECRET_KEY
    script = Path(__file__).with_name("results.py")
    assert json.loads(subprocess.check_output([sys.executable, script], **other.options)) == before
    assert json.loads(other.run("backup", "back.tar", "--json").stdout)["files"] > 30
    return site.folder / "back.tar"


def test_results_are_the_same_after_a_move_there_and_back(site, corpus, monkeypatch):
    monkeypatch.setattr("analysis.reports.figures.draw", undrawn)
    monkeypatch.setattr(runs, "TREES", 5)
    study, chance = factories.launched(corpus, ratings_per_clip=4), random.Random(0)
    for _ in range(8):
        list(rate_at_random(taking.enrol(study.pools.get(), new_secret()), chance))
    runs.update_results(study, False)
    factories.released(study)
    before = results()
    assert (len(before["releases"]) > 4, before["stored"]) == (True, before["anew"])

    pool = factories.launched(corpus, title="Running", ratings_per_clip=200).pools.get()
    acknowledged, answered, over = [], threading.Semaphore(0), threading.Event()

    def rate():
        while not over.is_set():
            for trial in rate_at_random(taking.enrol(pool, new_secret()), chance):
                acknowledged.append(trial)
                answered.release()
        connection.close()

    def after_more_answers(model):
        if model._meta.db_table in ("studies_participant", "studies_trial"):
            while answered.acquire(blocking=False):
                pass
            assert all(answered.acquire(timeout=120) for _ in range(5))
        return pieces(model)

    pieces = dumping.pieces
    monkeypatch.setattr(dumping, "pieces", after_more_answers)
    raters = threading.Thread(target=rate)
    raters.start()
    try:
        assert answered.acquire(timeout=120)
        earlier, archive = set(acknowledged), site.back_up()
    finally:
        over.set()
        raters.join()
    assert archive.stat().st_mode & 0o777 == 0o600

    if connection.vendor == "postgresql":
        archive = through_sqlite_and_a_bucket(site, archive, before)
    site.empty()
    assert site.restore(archive).notes == []
    assert results() == before
    rated = set(Trial.objects.filter(participant__pool=pool, rated_at__isnull=False))
    assert earlier <= {trial.pk for trial in rated} < set(acknowledged)
    for participant in pool.participants.filter(state="active"):
        factories.rate_all(participant)


def test_every_value_and_counter_comes_back(site, study):
    factories.fill(study.pools.get())
    odd = {"z": [1e22, -1.5e300, 5e-324, 0.1 + 0.2, 1.0, 2**70], "a": '1e+5 \\u0000 "é😀"\n\\.\r,'}
    run = {"lab": study.corpus.lab, "kind": "", "title": '"\n\\.\n\\N\t,😀', "settings": odd}
    Run.objects.create(**run, report=[])
    action = study.corpus.actions.first()
    Master.objects.create(action=action, template=Value(None, JSONField()), energy=None)
    Import.objects.update(sheet=bytes(range(256)))
    moment = datetime.datetime(2026, 3, 29, 1, 2, 3, 120000, datetime.UTC)
    Participant.objects.update(seen_at=moment, bonus=Decimal("123456.78"))
    study.stimuli.update(duration=0.1 + 0.2)
    deleted = Lab.objects.create(name="Deleted")
    highest = deleted.pk
    deleted.delete()
    os.link(next(files.path("labs").rglob("*.mp4")), files.path("labs/1 ü\n" + "x" * 200))
    store("uploads/1-a/waiting", b"")
    store("cache/files/x", b"not data")
    before, content, archive = rows(), stored(), site.back_up()
    site.empty()
    with connection.cursor() as sql:
        for model in schema.models_at(schema.applied()).values():
            schema.count_on(model, 0)
        site.restore(archive)
        sql.execute("SELECT template IS NULL, energy IS NULL FROM analysis_master")
        assert sql.fetchone() == (False, True)
    assert (rows(), stored()) == (before, content)
    assert Participant.objects.filter(seen_at=moment).count() == 4
    assert Lab.objects.create(name="New").pk == highest + 1
    assert files.path("labs/1 ü\n" + "x" * 200).stat().st_nlink == 2
    assert (files.exists("uploads/1-a/waiting"), files.exists("cache")) == (True, False)


@pytest.mark.parametrize("in_bucket", [False, True])
@pytest.mark.once
def test_files_are_as_they_were_at_the_snapshot(site, cast, in_bucket):
    site.settings.BUCKET = buckets.empty() if in_bucket else None
    for number in range(14):
        store(f"labs/{'ab'[number % 2]}/{number}", b"then %d" % number)
    before, changed = stored(), []

    def change(*_):
        if not changed:
            changed.append(files.remove("labs/a"))
            for number in range(1, 18, 2):
                store(f"labs/b/{number}", b"later")
            assert not files.exists("labs/a")

    archive = site.back_up(change)
    assert files.listed("backups") == {}
    site.empty()
    site.restore(archive)
    assert stored() == before


def test_a_backup_that_has_lost_a_file_starts_again(site, cast):
    for name in "ab":
        store(f"labs/{name}", b"x")

    def lose(*_):
        Lab.objects.filter(name="Theirs").update(name="Renamed")
        for name in "ab":
            files.path(f"labs/{name}").unlink(missing_ok=True)

    archive = site.back_up(lose)
    site.empty()
    site.restore(archive)
    assert (stored(), Lab.objects.filter(name="Renamed").count()) == ({}, 1)


@pytest.mark.once
def test_a_backup_that_breaks_off_leaves_nothing(site, cast, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    store("labs/a", b"x")
    with pytest.raises(KeyboardInterrupt):
        site.back_up(stop)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a"]


@pytest.mark.once
def test_what_was_held_for_a_killed_backup_goes(site, monkeypatch):
    store("labs/a", b"x")
    files.store().mark(f"{holding.RUNNING}/killed")
    files.remove("labs/a")
    files.remove_stale()
    assert len(files.listed("backups")) == 2
    monkeypatch.setattr(holding, "LAPSE_SECONDS", -1)
    files.remove_stale()
    assert files.listed("backups") == {}


def test_a_running_job_resumes(site, corpus):
    corpus.recordings.first().segments.get().vectors.all().delete()
    job = jobs.enqueue(corpus.lab, "features", "Features", corpus=corpus.pk)
    later = timezone.now() + datetime.timedelta(hours=1)
    Job.objects.filter(pk=job.pk).update(state="running", attempts=3, due_at=later)
    archive = site.back_up()
    site.empty()
    site.restore(archive)
    factories.run_jobs()
    assert corpus.recordings.first().segments.get().vectors.exists()


@pytest.mark.once
def test_a_key_from_the_environment_stays_out_and_is_asked_for(site, cast, monkeypatch):
    monkeypatch.setenv("KINESPHERE_SECRET_KEY", site.settings.SECRET_KEY)
    archive = site.back_up()
    assert site.settings.SECRET_KEY.encode() not in archive.read_bytes()
    site.empty()
    site.settings.SECRET_KEY = "another"
    assert "set KINESPHERE_SECRET_KEY to its old value" in site.restore(archive).notes[0]
    assert secret.made_here() is None
