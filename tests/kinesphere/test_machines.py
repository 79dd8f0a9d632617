"""The whole chain, where no two steps share a disk."""

import errno
import io
import uuid
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from analysis import deleting, erasing, runs
from analysis.classifying import analysing, labelling
from corpus import removal
from corpus.models import Import
from corpus.studio import videos
from labs import files, working
from labs.models import Job
from labs.storage.bucket import Bucket
from studies import designing
from studies.models import Study
from tests import buckets, factories
from tests.corpus.studio import kit
from tests.studies.stimuli import making

pytestmark = pytest.mark.once


@pytest.fixture
def apart(cast, settings, tmp_path, monkeypatch):
    """Every job and every request finds itself on a new machine."""

    def moving(work):
        def moved(*arguments, **options):
            settings.MEDIA_ROOT = tmp_path / uuid.uuid4().hex
            return work(*arguments, **options)

        return moved

    settings.BUCKET = buckets.empty()
    monkeypatch.setattr(working.Work, "run", moving(working.Work.run))
    monkeypatch.setattr(Client, "request", moving(Client.request))


def sent(console, *paths):
    batch = uuid.uuid4()
    for path in paths:
        address = reverse("upload", args=[batch], query={"name": path.name})
        assert console.put(address, path.read_bytes()).status_code == 204
    return batch


def fetched(client, name, *arguments):
    response = client.get(reverse(name, args=arguments))
    assert response.status_code == 200
    return response.getvalue()


def test_from_upload_to_release(apart, console, cast, takes, tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "TREES", 5)
    packed = tmp_path / "takes.zip"
    with zipfile.ZipFile(packed, "w") as out:
        for file in takes.rglob("*.*"):
            out.write(file, file.relative_to(takes))
    form = {"corpus": "Takes", "lab": cast.lab.pk, "batch": sent(console, packed)}
    console.post(reverse("new-import"), form)
    factories.run_jobs()
    console.post(reverse("decide-import", args=[Import.objects.get().pk]))
    factories.run_jobs()
    corpus = cast.lab.corpora.get()
    study = factories.launched(corpus, catch_clips=1)
    factories.fill(study.pools.get())
    runs.update_results(study, False)
    analysing.start(corpus, "model", method="forest", trees=5, name="Saved")
    release = factories.released(study)
    labelled = labelling.start(corpus.classifiers.get(), corpus)
    factories.run_jobs()
    labelled.refresh_from_db()
    assert (release.counts["ratings"], len(labelled.answers)) == (16, 8)
    assert fetched(console, "api:release-file", release.pk, "ratings.csv").count(b"\n") == 17
    stimulus = study.stimuli.filter(kind="rendered").first()
    assert len(fetched(console, "stimulus-video", stimulus.pk)) == stimulus.size
    assert fetched(console, "stimulus-poster", stimulus.pk).startswith(b"\xff\xd8")
    zipped = zipfile.ZipFile(io.BytesIO(fetched(console, "stimuli-archive", corpus.pk)))
    assert len(zipped.namelist()) == 9
    page = runs.stored_file(runs.latest_perception(study, False), "report.html")
    assert "data:image/svg+xml" in files.path(page).read_text()
    assert not files.exists(files.UPLOADS)
    withdraw_during_an_outage(console, study, monkeypatch)
    designing.set_state(study, Study.State.CLOSED)
    deleting.delete(corpus, cast.owner, "Takes", with_releases=True)
    assert removal.clear_leftovers(seconds=600)
    assert list(files.store().under("")) == []


def withdraw_during_an_outage(client, study, monkeypatch):
    def down(*_):
        raise files.StorageError(errno.EIO, "the storage bucket cannot be reached")

    folders = [runs.latest_perception(study, False).file_name(), study.releases.get().folder]
    with monkeypatch.context() as outage:
        outage.setattr(Bucket, "under", down)
        assert client.post(f"/p/{study.participants.first().token}/withdraw/").status_code == 302
    assert (runs.latest_perception(study, False), study.releases.get().withdrawn) == (None, True)
    assert all(map(files.exists, folders))
    erasing.sweep()
    assert not any(map(files.exists, folders))


def test_videos_and_music(apart, console, corpus, tmp_path):
    film, take = making.film(tmp_path / "side.mp4"), corpus.recordings.first()
    form = {"batch": sent(console, film), "offset": 0}
    console.post(reverse("new-reference-videos", args=[take.pk]), form)
    form = {"batch": sent(console, kit.tone(tmp_path / "a.wav"))}
    console.post(
        reverse("new-music", args=[corpus.pk]), {**form, "emotion": corpus.emotions.first().pk}
    )
    form = {"batch": sent(console, film), "corpus": "Films", "lab": corpus.lab_id}
    console.post(reverse("new-videos"), form)
    factories.run_jobs()
    video = take.reference_videos.get()
    videos.move_video(video, 0.3)
    factories.run_jobs()
    assert list(files.listed(video.folder)) == ["cuts/300-1000.mp4", "original"]
    assert fetched(console, "reference-original", video.pk) == film.read_bytes()
    assert files.path(corpus.music.get().file).read_bytes() == (tmp_path / "a.wav").read_bytes()
    uploaded = corpus.lab.corpora.get(name="Films").stimuli.get()
    assert len(fetched(console, "stimulus-video", uploaded.pk)) == uploaded.size
    assert not files.exists(files.UPLOADS)
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
