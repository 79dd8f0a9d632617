"""Batches that meet, are cancelled and crash."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from django.db import connection
from django.utils import timezone

from corpus.video import probe
from labs import files, jobs
from labs.models import Job
from labs.working import run_job, run_next
from studies.avatar import rendering
from studies.stimuli import batches
from tests.factories import SMALL, run_jobs


def stored(corpus):
    paths = (files.path(each.file_name) for each in corpus.stimuli.exclude(duration=None))
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def test_two_batches_on_four_workers_render_each_clip_once(transactional_db, corpus, monkeypatch):
    calls, real = [], rendering.render_video

    def slow(*given):
        calls.append(given)
        time.sleep(0.05)
        return real(*given)

    def work(_):
        run_jobs()
        connection.close()

    monkeypatch.setattr(rendering, "render_video", slow)
    # Both ask for the same stimuli, since no cell has a second take to join.
    both = [batches.start(corpus, {}, SMALL, "Small", up_to) for up_to in (1, 2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: (run_job(job.pk), connection.close()), both))
        assert Job.objects.filter(kind="render-part").count() == 4
        list(pool.map(work, range(4)))
    assert len(calls) == len(stored(corpus)) == corpus.stimuli.count() == 8
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


def test_a_cancelled_batch_keeps_what_is_done_and_resumes_with_the_rest(corpus):
    job = batches.start(corpus, {}, SMALL, "Small")
    assert run_next()
    assert run_next()
    jobs.cancel(job.chain)
    run_jobs()
    before = stored(corpus)
    jobs.resume(job)
    run_jobs()
    assert (len(before), len(stored(corpus)), Job.objects.get(pk=job.pk).total) == (4, 8, 4)
    assert before.items() < stored(corpus).items()


def test_a_killed_workers_batch_is_finished_by_the_next(
    transactional_db, corpus, settings, tmp_path
):
    home, name = tmp_path / "home", connection.settings_dict["NAME"]
    home.mkdir()
    (home / "files").symlink_to(settings.MEDIA_ROOT)
    server = os.environ.get("KINESPHERE_TEST_DATABASE_URL")
    database = f"{server.rsplit('/', 1)[0]}/{name}" if server else f"sqlite:///{name}"
    job = batches.start(corpus, {}, replace(SMALL, width=640, height=360, rate=30), "Larger")
    with subprocess.Popen(
        [sys.executable, "-m", "kinesphere.child", "worker"],
        env={**os.environ, "KINESPHERE_HOME": str(home), "DATABASE_URL": database},
        stdin=subprocess.PIPE,
        start_new_session=True,  # a worker ends its whole process group
    ) as worker:
        try:
            deadline = time.monotonic() + 180
            # Some are done, and one is half written.
            while not (stored(corpus) and list(files.path(files.SCRATCH).glob("*/.*"))):
                assert time.monotonic() < deadline
                assert worker.poll() is None
                time.sleep(0.005)
        finally:
            worker.kill()
            worker.wait()
    before = stored(corpus)
    assert 0 < len(before) < 8
    assert Job.objects.filter(state="running").update(due_at=timezone.now()) == 1
    jobs.sweep()
    run_jobs()
    assert Job.objects.get(pk=job.pk).state == "done"
    assert before.items() < stored(corpus).items()
    for each in corpus.stimuli.all():
        assert abs(probe(files.path(each.file_name)).duration - each.segment.duration) < 0.04
        assert each.size == files.path(each.file_name).stat().st_size
