from functools import partial
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

from analysis import deleting, runs
from corpus import removal
from corpus.models import Corpus
from kinesphere.sweeping import Sweep
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job, Leftover
from studies import designing, taking
from studies.models import Study, Trial, new_secret
from studies.running.payment import pay_out
from studies.stimuli.keeping import poster
from tests import factories

# Django's own tables, the audit log, the metrics and the people, whom no deletion touches.
LASTING = {"session", "contenttype", "permission", "event", "jobtally", "lab", "user", "membership"}


def everything(settings):
    models = apps.get_models(include_auto_created=True)
    counts = {
        m._meta.label: m._base_manager.count() for m in models if m._meta.model_name not in LASTING
    }
    stored = {file for file in Path(settings.MEDIA_ROOT, "labs").rglob("*") if file.is_file()}
    return {name: count for name, count in counts.items() if count}, stored


def finished(study, monkeypatch):
    monkeypatch.setattr(runs, "TREES", 5)
    factories.fill(study.pools.get())
    runs.update_results(study, False)
    factories.released(study)
    designing.set_state(study, Study.State.CLOSED)


@pytest.fixture
def committing(django_capture_on_commit_callbacks, monkeypatch):
    monkeypatch.setattr(removal, "clear_leftovers", partial(removal.clear_leftovers, seconds=60))
    return lambda: django_capture_on_commit_callbacks(execute=True)


def test_a_study_and_then_its_corpus_leave_nothing(
    client, cast, study, settings, monkeypatch, committing
):
    corpus, pool = study.corpus, study.pools.get()
    finished(study, monkeypatch)
    study.participants.update(completion_code="CODE")
    client.force_login(cast.owner)
    address = f"/studies/{study.pk}/delete/"
    assert address in client.get(f"/studies/{study.pk}/").text
    shown = client.get(address).context["losses"]
    assert shown.counts == {"ratings": 16, "participants": 4, "reports": 1, "releases": 1}
    assert shown.unpaid == 4
    pay_out(pool, "approvals")
    assert client.get(address).context["losses"].unpaid == 0

    before = everything(settings)
    with committing():
        client.post(address, {"name": "our study", "with_releases": "on"})
        client.post(address, {"name": "Our study"})
    assert everything(settings) == before
    with committing():
        client.post(address, {"name": " Our study", "with_releases": "on"})
    rows, stored = everything(settings)
    assert not {"studies.Study", "studies.Trial", "analysis.Release"} & set(rows)
    assert not any("releases" in file.parts for file in stored)
    assert all(files.exists(each.file_name) for each in corpus.stimuli.all())

    with committing():
        client.post(f"/corpora/{corpus.pk}/delete/", {"name": "Takes"})
    assert everything(settings) == ({}, set())
    second, first = cast.lab.events.values_list("text", flat=True)
    assert first.startswith("Deleted study “Our study” (ratings: 16; participants: 4;")
    assert second.startswith("Deleted corpus “Takes”")


def test_a_corpus_takes_its_studies_and_leaves_what_another_shares(
    cast, takes, settings, committing
):
    twin = factories.launched(factories.imported(cast.lab, takes, "Twin").corpus)
    factories.fill(twin.pools.get())
    factories.released(twin)
    list(map(poster, twin.stimuli.all()))  # a release keeps those of the samples that it draws
    rows, stored = everything(settings)
    study = factories.launched(factories.imported(cast.lab, takes).corpus, catch_clips=1)
    factories.fill(study.pools.get())
    factories.released(study)
    designing.set_state(study, Study.State.CLOSED)
    with pytest.raises(InputError, match="only an owner"):
        deleting.delete(study.corpus, cast.experimenter, "Takes", with_releases=True)
    with pytest.raises(InputError, match="others may cite"):
        deleting.delete(study.corpus, cast.owner, "Takes")
    with committing():
        deleting.delete(study.corpus, cast.owner, "Takes", with_releases=True)
    assert everything(settings) == (rows, stored)


def test_nothing_goes_while_people_or_workers_are_at_it(cast, study):
    def refused(reason):
        for thing in (study, study.corpus):
            with pytest.raises(InputError, match=reason):
                deleting.delete(thing, cast.owner, str(thing))

    participant = taking.enrol(study.pools.get(), new_secret())
    refused("is running")
    designing.set_state(study, Study.State.PAUSED)
    refused("still rating")
    factories.rate_all(participant)
    job = jobs.enqueue(cast.lab, "perception", "Analyse", study=study.pk)
    jobs.claim(job.pk)
    refused("A job is working")
    Job.objects.filter(pk=job.pk).update(state=Job.State.QUEUED, due_at=timezone.now())
    deleting.delete(study, cast.experimenter, "Our study")
    assert not Job.objects.filter(pk=job.pk).exists()


def test_files_that_a_crash_left_go_later_unless_imported_again(cast, corpus, takes, settings):
    deleting.delete(corpus, cast.owner, "Takes")  # in a test, nothing runs on commit
    assert Leftover.objects.exists()
    again, stored = factories.imported(cast.lab, takes).corpus, everything(settings)[1]
    removal.clear_leftovers(seconds=60)
    assert everything(settings)[1] == stored
    deleting.delete(again, cast.owner, "Takes")
    removal.clear_leftovers(seconds=60)
    assert everything(settings) == ({}, set())


def test_no_other_way_of_removing_destroys_ratings(console, study):
    corpus, pool, stimulus = study.corpus, study.pools.get(), study.stimuli.first()
    factories.fill(pool)
    segment = stimulus.segment
    for address, data in {
        f"/pools/{pool.pk}/steer/": {"step": "remove"},
        f"/recordings/{segment.recording_id}/remove/": {},
        f"/corpora/{corpus.pk}/clips/": {"do": "remove", "everything": "", "sure": "on"},
        f"/corpora/{corpus.pk}/stimuli/delete/": {},
        f"/stimuli/{stimulus.pk}/delete/": {},
        f"/emotions/{segment.emotion_id}/": {"remove": ""},
        f"/imports/{corpus.imports.get().pk}/decide/": {"discard": ""},
    }.items():
        assert console.post(address, data).status_code in (200, 302, 400), address
        assert Trial.objects.exclude(answers=None).count() == 16, address
    assert Corpus.objects.exists()
    assert files.exists(stimulus.file_name)


def test_what_takes_long_to_remove_is_left_to_the_sweep(transactional_db, cast, monkeypatch):
    clear = removal.clear_leftovers
    monkeypatch.setattr(removal, "clear_leftovers", lambda seconds=0: clear(0))
    monkeypatch.setattr(removal, "_AT_ONCE", 1)
    names = [f"labs/{cast.lab.pk}/music/{at}" for at in range(3)]
    with files.saving() as draft_of:
        for name in names:
            draft_of(name).write_text("notes")
    removal.remove_afterwards(cast.lab.pk, [("", [name]) for name in names])
    assert sum(map(files.exists, names)) == 2
    monkeypatch.undo()
    Sweep().turn()
    assert not any(map(files.exists, names))


def test_a_large_one_goes_in_a_job_unless_it_is_used_again(
    console, cast, study, settings, monkeypatch, committing
):
    monkeypatch.setattr(deleting, "AT_ONCE", 10)
    monkeypatch.setattr(deleting, "TURN", 5)
    factories.fill(study.pools.get())
    designing.set_state(study, Study.State.PAUSED)
    assert console.post(f"/studies/{study.pk}/delete/", {"name": "Our study"}).url == "/jobs/"
    designing.set_state(study, Study.State.RUNNING)
    factories.run_jobs(may_fail=True)
    assert "has been used since" in Job.objects.get(kind="delete").error
    assert Trial.objects.count() == 16

    designing.set_state(study, Study.State.CLOSED)
    address = f"/api/v1/corpora/{study.corpus_id}/delete/"
    assert console.post(address, {"name": "Takes"}, "application/json").status_code == 202
    assert cast.lab.events.first().text == "Deleted corpus “Takes”"
    with committing():
        factories.run_jobs()
    assert everything(settings) == ({"labs.Job": 1}, set())
