"""What people are told, and what is kept, while the bucket, the disk or a worker is away."""

import errno
import uuid
from datetime import timedelta

from django.db import OperationalError, connection
from django.utils import timezone

from labs import files, jobs, presence
from labs.models import Job
from labs.storage.folder import Folder
from studies import taking
from studies.models import new_secret

CAUSE = "the storage bucket refuses (SlowDown)"


def refuse(*_):
    raise files.StorageError(errno.EIO, CAUSE)


def test_pages_the_api_and_raters_get_503_with_the_cause(console, study, monkeypatch, caplog):
    rater, stimulus = taking.enrol(study.pools.get(), new_secret()), study.stimuli.first()
    position = taking.remaining(rater)[0].position
    for method in ("entry", "path", "put"):
        monkeypatch.setattr(Folder, method, refuse)
    upload = f"/uploads/{uuid.uuid4()}?name=a.bvh"
    page, api, sent, video, put = answers = [
        console.get(f"/recordings/{stimulus.segment.recording_id}/original"),
        console.get(f"/api/v1/stimuli/{stimulus.pk}/video.mp4"),
        console.put(f"/api/v1{upload}", b"x"),
        console.get(f"/p/{rater.token}/trials/{position}/video"),
        console.put(upload, b"x", headers={"Accept": "application/json"}),
    ]
    assert {(each.status_code, each["Retry-After"]) for each in answers} == {(503, "10")}
    texts = [page.text, api.json()["detail"], sent.json()["detail"]]
    assert all(CAUSE in text for text in [*texts, video.json()["error"], put.json()["error"]])
    assert CAUSE in caplog.text


def test_a_job_says_why_it_waits(console, cast):
    def delay():
        return console.get(f"/jobs/{job.pk}/state").json()["delay"]

    job = jobs.enqueue(cast.lab, "render", "Render")
    jobs.split(jobs.claim(job.pk), [jobs.Part("render-part", {}, 1)])
    Job.objects.update(due_at=timezone.now() + timedelta(hours=1))
    assert delay() == ""
    Job.objects.update(due_at=timezone.now() - timedelta(hours=1))
    assert delay() == "no worker of the render queue is running"
    with presence.holding("render"):
        assert delay() == ""
    jobs.hand_back(jobs.claim(job.parts.get().pk), CAUSE)
    assert delay() == CAUSE


def test_a_database_that_is_down_is_no_fault_of_the_page(console):
    def down(*_):
        raise OperationalError("no connection")

    console.raise_request_exception = False
    with connection.execute_wrapper(down):
        page = console.get("/jobs/")
    assert (page.status_code, "the database cannot be used" in page.text) == (503, True)
