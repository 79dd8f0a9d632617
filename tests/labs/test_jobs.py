import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from labs import jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import run_job, run_next
from tests.factories import run_jobs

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
    if work.job.attempts == 1:
        connection.connection.close()
    Job.objects.count()


def endless(work):
    jobs.cancel(work.job.chain)
    for step in range(1000):
        work.progress(step, 1000)
        time.sleep(0.01)


@pytest.fixture
def lab(cast, settings):
    handlers = (note, spread, part, crash, interrupted, disconnected, endless)
    settings.JOB_HANDLERS = {each.__name__: f"{__name__}.{each.__name__}" for each in handlers}
    settings.JOB_FOLLOWERS = {"spread": ("note", "Afterwards")}
    calls.clear()
    return cast.lab


def row(job):
    return jobs.with_progress(Job.objects.all()).get(pk=job.pk)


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
    assert "a private name" not in caplog.text.replace('raise KeyError("a private name")', "")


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


def test_a_running_job_stops_when_cancelled(transactional_db, lab):
    job = jobs.enqueue(lab, "endless", "A job")
    run_next()
    assert row(job).state == "cancelled"
    assert row(job).done < 1000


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
