import csv
import io
import uuid

import pytest
from django.urls import reverse

from corpus.models.studio import Cue
from corpus.studio import cues, material, videos
from frontend.console.studio import urls
from labs import files
from tests import factories
from tests.corpus.studio import kit
from tests.corpus.test_video import film


@pytest.fixture
def things(corpus, tmp_path):
    """For each first word of an address, something of our lab."""
    material.add_starter_set(corpus)
    recording = kit.long_take(corpus)
    log = kit.drawn(corpus, [recording.actor])[0].logs.create()
    cues.record(log, [kit.cue("clap", 0), kit.cue("start", 1), kit.cue("stop", 2.5)])
    (video,) = videos.attach_videos(recording, [("side.mp4", film(tmp_path / "side.mp4"))], 0)
    factories.run_jobs()
    return {
        "actions": corpus.actions.first(),
        "corpora": corpus,
        "cue-logs": log,
        "emotions": corpus.emotions.first(),
        "music": kit.piece(corpus, "joy"),
        "recordings": recording,
        "reference-videos": video,
        "run-sheets": log.sheet,
        "scenarios": corpus.scenarios.first(),
    }


def test_only_the_labs_experimenters_reach_each_address(client, cast, things):
    segment = things["recordings"].segments.get().pk
    for route in (str(each.pattern) for each in urls if each.name != "new-corpus"):
        address = "/" + route.replace("<int:pk>", str(things[route.split("/")[0]].pk))
        address = address.replace("<int:segment>", str(segment))
        client.logout()
        assert client.get(address).url.startswith("/sign-in/"), address
        for user in (cast.analyst, cast.outsider):
            client.force_login(user)
            answers = client.get(address), client.post(address, {"remove": ""})
            assert {each.status_code for each in answers} - {405} == {404}, (address, user)
        client.force_login(cast.experimenter)
        assert client.get(address).status_code in (200, 405), address
    assert Cue.objects.count() == 3


def test_a_corpus_is_started_only_in_ones_own_lab(client, cast):
    wanted = {"name": "Planned", "lab": cast.lab.pk}
    for user, status in ((cast.analyst, 403), (cast.outsider, 200)):
        client.force_login(user)
        assert client.post(reverse("new-corpus"), wanted).status_code == status
    assert not cast.lab.corpora.exists()
    client.force_login(cast.experimenter)
    assert client.post(reverse("new-corpus"), wanted).status_code == 302
    assert "of that name already" in client.post(reverse("new-corpus"), wanted).text


def test_terms_are_added_edited_and_removed(console, corpus):
    anger = corpus.emotions.get(name="anger")
    story = {"name": "Lost Keys ", "emotion": anger.pk, "text": "<b>Gone</b>"}
    console.post(reverse("new-scenario", args=[corpus.pk]), story)
    console.post(reverse("edit-emotion", args=[anger.pk]), {"text": "Cross"})
    shown = console.get(reverse("material", args=[corpus.pk])).text
    assert all(text in shown for text in ("lost keys", "&lt;b&gt;Gone", "Cross"))
    console.post(reverse("edit-scenario", args=[corpus.scenarios.get().pk]), {"remove": ""})
    assert not corpus.scenarios.exists()


def rows(response):
    return list(csv.DictReader(io.StringIO(response.text)))


def test_sheets_and_logs_download_as_text(console, things):
    log = things["cue-logs"]
    log.sheet.actor.name = "=1+1"
    log.sheet.actor.save()
    steps = rows(console.get(reverse("run-sheet-csv", args=[log.sheet_id])))
    assert [row["action"] for row in steps] == [step["action"] for step in log.sheet.steps]
    logged = rows(console.get(reverse("cue-log-csv", args=[log.pk])))
    assert [(row["seconds"], row["cue"], row["emotion"]) for row in logged] == [
        ("0.0", "clap", ""),
        ("1.0", "start", steps[0]["emotion"]),
        ("2.5", "stop", ""),
    ]
    assert steps[0]["actor"] == logged[0]["actor"] == "'=1+1"


def test_an_uploaded_video_outlasts_a_mistake_in_the_form(console, corpus, tmp_path):
    recording, batch = kit.long_take(corpus), uuid.uuid4()
    console.put(f"/uploads/{batch}?name=side.mp4", film(tmp_path / "side.mp4").read_bytes())
    address = reverse("new-reference-videos", args=[recording.pk])
    refused = console.post(address, {"batch": batch, "timecode": "10:00:00:00"}).text
    assert "carries no time code" in refused
    assert "Uploaded already: side.mp4" in refused
    assert console.post(address, {"batch": batch, "offset": 0.5}).status_code == 302
    video = recording.reference_videos.get()
    other = corpus.recordings.filter(actor=recording.actor).exclude(pk=recording.pk).first()
    again = {"batch": uuid.uuid4(), "known": video.pk, "offset": 2}
    console.post(reverse("new-reference-videos", args=[other.pk]), again)
    assert files.path(other.reference_videos.get().original).samefile(files.path(video.original))


def test_a_release_holds_no_reference_video(things, study):
    factories.fill(study.pools.get())
    assert factories.released(study).counts["clips"] == 8
    folder = files.path(things["reference-videos"].folder)
    stored = [each for each in files.path("").rglob("*") if each.is_file()]
    private = {each.read_bytes() for each in stored if folder in each.parents}
    assert len(private) == 2
    for data in (each.read_bytes() for each in stored if folder not in each.parents):
        assert data not in private
        assert b"side.mp4" not in data
