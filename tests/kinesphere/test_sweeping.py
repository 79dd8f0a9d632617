from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from corpus.models import Corpus, Import
from kinesphere import sweeping
from kinesphere.supervisor import Supervisor
from labs import jobs, presence
from labs.models import Job, Link


def test_old_jobs_sessions_and_links_go_but_not_what_is_in_use(cast):
    def job(title, days, state="done", **more):
        ended = {"state": state, "ended_at": now - timedelta(days=days), "due_at": now}
        return Job.objects.create(lab=cast.lab, title=title, **ended, **more)

    now = timezone.now()
    job("old part", 40, parent=job("old", 40, "failed"))
    job("needless part", 2, parent=job("recent", 2))
    Import.objects.create(corpus=Corpus.objects.create(lab=cast.lab), job=job("in use", 40))
    jobs.enqueue(cast.lab, "render", "open")
    for name, days in [("expired", -1), ("valid", 1)]:
        Session.objects.create(session_key=name, expire_date=now + timedelta(days=days))
        Link.objects.create(digest=name, user=cast.owner, expires_at=now + timedelta(days=days))
    sweeping.clear_old()
    assert set(Job.objects.values_list("title", flat=True)) == {"recent", "in use", "open"}
    assert (Session.objects.get().pk, Link.objects.get().digest) == ("valid", "valid")


def test_a_chore_that_fails_ends_neither_the_supervisor_nor_the_others(
    transactional_db, cast, monkeypatch, caplog
):
    def full():
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("kinesphere.supervisor.TEND_SECONDS", 0)
    monkeypatch.setattr(sweeping.upkeep, "sweep", full)
    Session.objects.create(session_key="expired", expire_date=timezone.now())
    with Supervisor() as supervisor:
        supervisor.tend()
        assert "the disk is full" in caplog.text
        supervisor.tend()
        assert (Session.objects.exists(), presence.is_held("sweep")) == (False, True)
    assert not presence.is_held("sweep")
