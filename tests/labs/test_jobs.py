import errno
import os
import shutil
import socket
import threading
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import patch

import pytest
import redis
from django.db import connection, transaction
from django.db.models import Sum
from django.utils import timezone
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from benchmarks import services
from corpus.importing import reading
from labs import jobs, outages, waking, working
from labs.errors import InputError
from labs.models import Job, Lab
from labs.queues import QUEUES, next_turn
from labs.working import run_all, run_job, run_next
from tests.conftest import unavailable
from tests.factories import run_jobs, staged

calls = []


def note(work, **params):
    calls.append(params)


def spread(work, corpus, items):
    return jobs.shared_out("part", "items", items, 2)


def part(work, items):
    if "bad" in items:
        raise InputError("it is bad")
    calls.extend(items)


def crash(work):
    calls.append("crash")
    raise KeyError("a private name")


def interrupted(work):
    raise SystemExit


def disconnected(work):
    calls.append("connect")
    if len(calls) == 1:
        connection.connection.close()
    Job.objects.count()


def cramped(work):
    try:
        raise OSError(errno.ENOSPC, "No space left on device")
    except OSError:
        raise InputError("the video cannot be written") from None


def silent(work):
    """As a handler that keeps the GIL, or SQLite's write lock, for longer than its lease."""
    lapse()
    jobs.sweep()
    calls.append(row(work.job).state)


def steady(work):
    """Lasts for a whole beat after its progress has changed."""
    due_at, beats = row(work.job).due_at, threading.Semaphore(0)
    work.progress(1, 2)
    held = jobs.held
    with patch.object(jobs, "held", lambda job: beats.release() or held(job)):
        assert all(beats.acquire(timeout=120) for _ in range(2))
    calls.append(row(work.job).due_at == due_at)


def endless(work):
    jobs.cancel(work.job.chain)
    for step in range(10_000):
        work.progress(step, 10_000)
        time.sleep(0.01)


@pytest.fixture
def lab(cast, settings):
    handlers = (
        note,
        spread,
        part,
        crash,
        interrupted,
        disconnected,
        endless,
        cramped,
        silent,
        steady,
    )
    settings.JOB_HANDLERS = {each.__name__: f"{__name__}.{each.__name__}" for each in handlers}
    settings.JOB_FOLLOWERS = {"spread": ("note", "Afterwards")}
    calls.clear()
    return cast.lab


def row(job):
    return jobs.with_progress(Job.objects.all()).get(pk=job.pk)


def published():
    for thread in threading.enumerate():
        if "_publish" in thread.name:
            thread.join()


def lapse():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_job_runs_once_however_often_its_message_comes(lab):
    job = jobs.enqueue(lab, "note", "A job", value=1)
    assert jobs.enqueue(lab, "note", "The same", value=1) == job
    run_job(job.pk)
    run_job(job.pk)
    assert (calls, row(job).state) == ([{"value": 1}], "done")


def test_parts_add_up_and_the_follower_comes_last(lab):
    job = jobs.enqueue(lab, "spread", "A batch", corpus=7, items=[1, 2, 3])
    run_next()
    run_next()
    assert (row(job).state, row(job).progress, row(job).total) == ("waiting", 2, 3)
    run_jobs()
    assert calls == [1, 2, 3, {"corpus": 7}]
    assert (row(job).state, row(job).progress) == ("done", 3)


def test_a_failed_part_fails_the_job_but_not_the_other_parts(lab):
    job = jobs.enqueue(lab, "spread", "A batch", corpus=7, items=["bad", 2, 3])
    run_jobs(may_fail=True)
    assert (row(job).state, row(job).error, calls) == ("failed", "it is bad", [3])


def test_a_crash_is_tried_up_to_the_cap_and_logged_without_its_message(lab, caplog):
    job = jobs.enqueue(lab, "crash", "A job")
    run_jobs(may_fail=True)
    assert (calls, row(job).state) == (["crash"] * jobs.MAX_ATTEMPTS, "failed")
    assert "KeyError" in caplog.text
    assert "a private name" not in caplog.text


def test_a_dead_workers_job_is_taken_over_and_its_late_result_ignored(lab):
    job = jobs.enqueue(lab, "note", "A job")
    lost = jobs.claim(job.pk)
    jobs.sweep()
    assert row(job).state == "running"
    lapse()
    jobs.sweep()
    jobs.claim(job.pk)
    jobs.end(lost, Job.State.FAILED, "late")
    assert (row(job).state, row(job).attempts) == ("running", 2)


def test_a_worker_that_shuts_down_hands_its_job_back(lab):
    job = jobs.enqueue(lab, "interrupted", "A job")
    with pytest.raises(SystemExit):
        run_next()
    assert (row(job).state, row(job).attempts) == ("queued", 0)


def test_a_cancelled_batch_drops_its_parts_and_can_be_resumed(lab):
    job = jobs.enqueue(lab, "spread", "A batch", corpus=7, items=[1, 2, 3])
    run_next()
    jobs.cancel(job.chain)
    run_jobs()
    assert (row(job).state, calls) == ("cancelled", [])
    jobs.resume(job)
    run_jobs()
    assert (row(job).state, calls) == ("done", [1, 2, 3, {"corpus": 7}])


def test_a_running_job_stops_when_cancelled(transactional_db, lab, monkeypatch):
    monkeypatch.setattr(working, "HEARTBEAT_SECONDS", 0.01)
    job = jobs.enqueue(lab, "endless", "A job")
    run_next()
    assert row(job).state == "cancelled"
    assert row(job).done < 10_000


def test_racing_workers_run_each_part_once_and_follow_up_once(transactional_db, lab):
    job = jobs.enqueue(lab, "spread", "A batch", corpus=7, items=list(range(40)))
    run_next()

    def work(_):
        run_jobs()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert (sorted(calls[:-1]), calls[-1]) == (list(range(40)), {"corpus": 7})
    assert row(job).state == "done"


def test_a_queued_job_that_is_asked_for_again_waits_for_the_askers_changes(transactional_db, lab):
    jobs.enqueue(lab, "note", "A job")

    def work():
        run_next()
        connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        jobs.enqueue(lab, "note", "The same")
        pool.submit(work)
        time.sleep(0.3)
        assert calls == []
    assert calls == [{}]


def test_a_job_outlives_its_database_connection(transactional_db, lab):
    job = jobs.enqueue(lab, "disconnected", "A job")
    run_jobs()
    lapse()
    run_jobs()
    assert (row(job).state, calls) == ("done", ["connect"] * 2)


def test_a_full_disk_puts_a_job_off_and_costs_no_attempt(lab):
    job = jobs.enqueue(lab, "cramped", "A job")
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        assert [run_next(), run_next()] == [True, False]
        lapse()
    assert (row(job).state, row(job).attempts, row(job).error) == ("queued", 0, "the disk is full")


def test_workers_leave_the_last_of_the_disk_to_ratings(lab, monkeypatch):
    job = jobs.enqueue(lab, "note", "A job")
    disk = namedtuple("Disk", "total free")
    for free, state in [(50 * 2**20, "queued"), (200 * 2**20, "done")]:
        monkeypatch.setattr(outages.shutil, "disk_usage", lambda _, free=free: disk(2**40, free))
        run_all(QUEUES)
        assert row(job).state == state


def test_a_living_worker_keeps_a_job_whose_lease_it_cannot_renew(lab):
    job = jobs.enqueue(lab, "silent", "A job")
    run_jobs()
    assert (calls, row(job).state, row(job).attempts) == (["running"], "done", 1)


def test_a_short_job_writes_no_heartbeat(transactional_db, lab, monkeypatch):
    monkeypatch.setattr(working, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(working, "PROGRESS_SECONDS", 3600)
    monkeypatch.setattr(jobs, "LEASE", timedelta(hours=1))
    jobs.enqueue(lab, "steady", "A job")
    run_jobs()
    monkeypatch.setattr(working, "PROGRESS_SECONDS", 0)
    jobs.enqueue(lab, "steady", "A job")
    run_jobs()
    assert calls == [True, False]


def test_a_file_that_kills_its_worker_fails_alone(cast, takes, settings):
    settings.JOB_FOLLOWERS = {}
    batch = staged(cast.lab, takes)
    deadly = batch.files.filter(state="pending").last()
    job = reading.confirm(batch)
    while pk := next_turn():
        if deadly.pk in dict(Job.objects.get(pk=pk).params.get("share", ())):
            jobs.claim(pk)
            lapse()
            jobs.sweep()
        else:
            run_job(pk)
    assert (row(job).state, job.parts.aggregate(all=Sum("done"))["all"]) == ("done", row(job).total)
    assert list(batch.files.filter(state="failed", reason__contains="worker")) == [deadly]
    assert batch.corpus.recordings.count() == row(job).total - 1


def test_a_worker_takes_only_from_its_queues(lab, settings):
    settings.JOB_RENDER_KINDS = ["spread", "part"]
    jobs.enqueue(lab, "spread", "A batch", corpus=7, items=[1, 2, 3])
    jobs.enqueue(lab, "note", "A report", value=1)
    run_all(["analysis"])
    assert calls == [{"value": 1}]
    run_all(["render"])
    assert calls == [{"value": 1}, 1, 2, 3]


def test_labs_take_turns_and_so_do_a_labs_batches(lab, settings):
    settings.JOB_FOLLOWERS = {}
    other = Lab.objects.exclude(pk=lab.pk).get()
    for owner, items in [(lab, "aaaaaaaa"), (lab, "bbbb"), (other, "xxxxxx")]:
        run_job(jobs.enqueue(owner, "spread", "A batch", corpus=7, items=list(items)).pk)
    run_jobs()
    assert "".join(calls[::2]) == "axbxaxbaa"


def test_a_new_job_wakes_a_sleeping_worker(transactional_db, lab, monkeypatch):
    bell = waking.Bell(["analysis"])
    answers, read = [], os.read
    monkeypatch.setattr(os, "read", lambda *call: answers.append(read(*call)))
    bell.wait(0)
    assert answers == []
    jobs.enqueue(lab, "note", "A job")
    bell.wait(0)
    assert len(answers) == 1


def test_calls_do_not_pile_up_in_redis(transactional_db, lab, settings):
    if not shutil.which("redis-server"):
        unavailable("this needs redis-server")
    with services.redis() as address:
        broker = redis.from_url(address, retry=Retry(ConstantBackoff(0.1), 100))
        broker.ping()
        settings.REDIS_URL, settings.CELERY = address, {**settings.CELERY, "broker_url": address}
        run_job(jobs.enqueue(lab, "spread", "A batch", corpus=7, items=list(range(400))).pk)
        published()
        broker.flushall()
        for _ in range(3):
            jobs.sweep()
            published()
        assert broker.llen("analysis") == waking.MOST_CALLS


def test_queueing_does_not_wait_for_a_silent_redis(transactional_db, lab, settings, caplog):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        settings.REDIS_URL = f"redis://127.0.0.1:{mute.getsockname()[1]}"
        settings.CELERY = {**settings.CELERY, "broker_url": settings.REDIS_URL}
        job = jobs.enqueue(lab, "note", "A job")
        assert (row(job).state, caplog.text) == ("queued", "")
    published()
    assert "Redis cannot be reached" in caplog.text
