import io
import shutil
import uuid
from dataclasses import asdict
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Consent, Corpus
from labs import files
from studies.design.file import FORMAT
from tests import factories
from tests.corpus.nameless import ANSWER, import_nameless
from tests.studies.stimuli.making import film


def refused(response, field=None):
    assert response.status_code == 400, response.text
    assert field is None or list(response.json()["errors"]) == [field]
    return response.json()["detail"]


def test_an_archive_is_previewed_relabelled_and_confirmed(api, takes, tmp_path):
    corpus = api.send("corpora/", name="Walks").json()
    assert api.send("corpora/", name=" walks").json()["id"] == corpus["id"]
    with Path(shutil.make_archive(tmp_path / "takes", "zip", takes)).open("rb") as file:
        batch = api.post("imports/", {"corpus": corpus["id"], "files": [file]}).json()["url"]
    for early in (api.get(f"{batch}preview/"), api.post(f"{batch}confirm/")):
        assert "still at work" in refused(early)
    factories.run_jobs()
    preview = api.get(f"{batch}preview/").json()
    assert preview["counts"]["emotion"] == {"anger": 4, "sadness": 4}
    first = preview["new"][0]["file"]
    sheet = SimpleUploadedFile("own.csv", f"File;Emotion\n{first};Joy\n".encode())
    assert api.post(f"{batch}labels/", {"sheet": sheet}).json()["sheet_name"] == "own.csv"
    assert "Confirm" in refused(api.get(f"{batch}outcome/"))
    assert api.post(f"{batch}confirm/").status_code == 202
    factories.run_jobs()
    outcome = api.get(f"{batch}outcome/").json()
    assert (outcome["imported"], len(outcome["unlabelled"])) == (8, 7)
    assert [clip["file"] for clip in api.rows("clips/", emotion="joy")] == [first]
    assert "already" in refused(api.send(f"{batch}labels/", pattern="{actor}/*.bvh"))
    assert "already" in refused(api.delete(batch))
    (recording,) = api.rows("recordings/", file=first)
    original = takes / first.removeprefix("takes.zip/")
    assert api.get(recording["url"] + "original").getvalue() == original.read_bytes()


def test_an_upload_that_cannot_be_used_is_refused(api, api_as, cast):
    corpus, upload = cast.lab.corpora.create(name="Walks").pk, uuid.uuid4()
    assert "no path inside" in refused(api.put(f"uploads/{upload}?name=../a.bvh", b"x"))
    assert api.put(f"uploads/{upload}?name=a.bvh").status_code == 411
    assert api_as(cast.analyst).put(f"uploads/{upload}?name=a.bvh", b"x").status_code == 403
    assert api_as(cast.owner).put(f"uploads/{upload}?name=a.bvh", b"x").status_code == 204
    refused(api.send("imports/", corpus=corpus, upload=str(upload)), "upload")
    refused(api_as(cast.outsider).send("imports/", corpus=corpus, upload=str(upload)), "corpus")
    twins = [SimpleUploadedFile("a.bvh", b"x") for _ in range(2)]
    assert "same name" in refused(api.post("imports/", {"corpus": corpus, "files": twins}))
    assert len(files.listed(files.UPLOADS)) == 1


def test_an_unknown_skeleton_is_explained(api, cast, tmp_path):
    import_nameless(cast.lab, tmp_path / "nameless")
    (skeleton,) = api.rows("skeletons/", answered=False)
    address = f"skeletons/{skeleton['id']}/"
    for wrong in ({}, ANSWER | {"tail": "p0"}, ANSWER | {"head": "nose"}):
        refused(api.send(address, "put", answer=wrong), "answer")
    assert api.send(address, "put", answer=ANSWER).json()["answer"] == ANSWER
    factories.run_jobs()
    assert len(api.rows("recordings/")) == 1


def test_a_finished_video_becomes_a_stimulus(api, cast, tmp_path):
    given = {"corpus": cast.lab.corpora.create(name="Films").pk, "emotion": "Joy"}
    with film(tmp_path / "one.mp4").open("rb") as file:
        upload = api.post("video-uploads/", {"files": [file], **given}).json()
    factories.run_jobs()
    assert api.get(upload["url"] + "outcome/").json()["counts"]["imported"] == 1
    assert [(each["kind"], each["emotion"]) for each in api.rows("stimuli/")] == [
        ("uploaded", "joy")
    ]


def test_clips_are_corrected_and_cut(api, corpus):
    clip, other, *_ = api.rows("clips/", corpus=corpus.pk, action="walk")
    changed = api.send(clip["url"], "patch", emotion="Joy", action="").json()
    assert changed == clip | {"emotion": "joy", "action": None}
    for dry_run, joyful in ((True, 1), (False, 2)):
        sheet = SimpleUploadedFile("own.csv", f"file,emotion\n{other['file']},joy\n".encode())
        done = api.post(f"corpora/{corpus.pk}/labels/", {"sheet": sheet, "dry_run": dry_run}).json()
        assert done["changes"][0]["labels"] == {"emotion": [other["emotion"], "joy"]}
        assert len(api.rows("clips/", emotion="joy")) == joyful
    recording = f"recordings/{other['recording']}/"
    cuts = api.get(f"{recording}cuts/", {"by": "cycles"}).json()["cuts"]
    made = api.send(f"{recording}cuts/", "put", cuts=cuts).json()["clips"]
    assert len(made) == len(cuts) > 0
    assert [each["id"] for each in api.rows("clips/", whole=False)] == made[::-1]
    assert api.delete(recording).status_code == 204
    assert len(api.rows("clips/")) == 7


def test_consent_is_recorded_for_one_actor_or_several(api, corpus):
    one, two = api.rows("actors/", consent="unrecorded")
    address = f"corpora/{corpus.pk}/consent/"
    refused(api.send(address, actors=[one["id"], 10**9], consent="motion"), "actors")
    api.send(address, actors=[one["id"]], consent="motion")
    assert api.send(two["url"], "patch", consent="withdrawn").json()["consent"] == "withdrawn"
    assert sorted(corpus.actors.values_list("consent", flat=True)) == [0, Consent.MOTION]
    assert api.rows("actors/", consent="withdrawn") == [two | {"consent": "withdrawn"}]
    assert {clip["actor"] for clip in api.rows("clips/")} == {one["code"]}


def test_a_job_is_cancelled_and_resumed_and_its_videos_are_served(api, corpus):
    address, walk = f"corpora/{corpus.pk}/render/", corpus.actions.get(name="walk").pk
    assert "even size" in refused(api.send(address, style={"width": 129}), "style")
    job = api.send(address, style=asdict(factories.SMALL), action=walk).json()
    assert api.post(job["url"] + "cancel/").json()["state"] == "cancelled"
    assert api.post(job["url"] + "resume/").json()["open"]
    factories.run_jobs()
    stimuli = api.rows("stimuli/")
    assert api.get(job["url"]).json()["done"] == len(stimuli) == 4
    video = stimuli[0]["video"]
    part = api.get(video, headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.getvalue()) == (206, b"ftyp")
    assert api.get(video, headers={"If-None-Match": part["ETag"]}).status_code == 304
    outside = api.get(video, headers={"Range": "bytes=99999999-"})
    assert (outside.status_code, outside.json()["errors"]) == (416, {})
    assert outside["Content-Range"] == f"bytes */{stimuli[0]['bytes']}"


def test_a_draft_is_changed_launched_steered_and_deleted(api, corpus):
    new = {"corpus": corpus.pk, "title": "Ours"}
    template = api.get(f"corpora/{corpus.pk}/templates/").json()["templates"][1]["design"]
    design = template | {"format": FORMAT, "style": asdict(factories.SMALL), "catch_clips": 0}
    refused(api.send("studies/", **new), "template")
    refused(api.send("studies/", design=design | {"ratings_per_clip": 0}, **new), "design")
    refused(api.send("studies/", design=design, selection={"actors": [10**9]}, **new), "selection")
    study = api.send("studies/", design=design, **new).json()["url"]
    changes = {"design": {"style": {"display": "points"}}, "selection": {"most": 3}}
    style = api.send(study, "patch", **changes).json()["design"]["style"]
    assert (style["display"], style["width"]) == ("points", 128)
    factories.run_jobs()
    assert api.get(f"{study}readiness/").json()["estimate"]["clips"] == len(api.rows("items/")) == 3
    assert "not been launched" in refused(api.post(f"{study}pause/"))
    assert "No consent" in refused(api.post(f"{study}launch/"))
    corpus.actors.update(consent=Consent.RATING)
    states = [api.post(f"{study}{step}/").json()["state"] for step in ("launch", "pause", "resume")]
    assert states == ["running", "paused", "running"]
    assert "frozen" in refused(api.send(study, "patch", title="Other"))
    assert "running" in refused(api.send(f"{study}delete/", name="Ours"))
    api.post(f"{study}close/")
    assert api.post(f"{study}clone/").json()["state"] == "draft"
    refused(api.send(f"{study}delete/", name="ours"))
    assert api.send(f"{study}delete/", name="Ours").status_code == 204
    address = f"corpora/{corpus.pk}/delete/"
    assert api.get(address).json()["counts"]["studies"] == 1
    assert api.send(address, name=corpus.name).status_code == 204
    assert not Corpus.objects.exists()


def test_pools_recruit_and_participants_are_excluded_and_paid(api, study):
    new = {"study": study.pk, "name": "Other"}
    refused(api.send("pools/", recruiter="sona", **new), "settings")
    pool = api.send("pools/", recruiter="prolific", **new).json()
    assert "PROLIFIC_PID" in pool["link"]
    changed = api.send(pool["url"], "patch", settings={"completed": "DONE"}).json()
    assert changed["settings"] == pool["settings"] | {"completed": "DONE"}
    refused(api.send(pool["url"] + "invitations/", count=2))
    assert api.delete(pool["url"]).status_code == 204
    invited = api.send("pools/", recruiter="invitations", **new).json()["url"]
    api.send(f"{invited}invitations/", count=2)
    assert api.get(f"{invited}invitations.csv").text.count("?invitation=") == 2

    factories.fill(pool := study.pools.first())
    one, two, *_ = api.rows("participants/", pool=pool.pk, state="finished")
    api.send(one["url"] + "exclude/", reason="Asleep")
    assert [each["id"] for each in api.rows("participants/", excluded=True)] == [one["id"]]
    watched = api.get(f"pools/{pool.pk}/monitor/").json()
    assert (watched["valid"], watched["wanted"], watched["funnel"]["excluded"]) == (12, 16, 1)
    api.send(two["url"], "patch", withheld=True)
    assert api.send(two["url"], "patch", bonus="1.5").json()["withheld"]
    paid = api.get(api.send("payouts/", pool=pool.pk, kind="approvals").json()["file"]).text.split()
    assert (one["completion_code"] in paid, two["completion_code"] in paid) == (True, False)
    assert api.post(one["url"] + "reinstate/").json()["exclusion"] == ""
    assert (
        len(api.rows("participants/", flagged=False)) + len(api.rows("participants/", flagged=True))
        == 4
    )


def test_a_search_is_started_and_a_sheet_of_ratings_is_reported(api, corpus, api_as, cast):
    assert "'fly'" in refused(api.send("searches/", corpus=corpus.pk, order=["walk", "fly"]))
    search = api.send("searches/", corpus=corpus.pk, order=["Walk", "knock"]).json()
    assert search["order"] == ["walk", "knock"]
    api.post(search["job"]["url"] + "cancel/")
    sheet = io.StringIO("rater,stimulus,intended,perceived\n")
    sheet.seek(0, io.SEEK_END)
    for rater in range(4):
        for clip, emotion in enumerate(["anger", "joy"] * 2):
            sheet.write(f"{rater},{clip},{emotion},{emotion if rater else 'joy'}\n")
    sent = SimpleUploadedFile("ratings.csv", sheet.getvalue().encode())
    started = api.post("rating-sheets/", {"files": [sent]}).json()
    assert started["report"] is None
    factories.run_jobs()
    run = api.get(api.get(started["url"]).json()["report"]).json()
    assert run["summary"]["hit_rate"] == pytest.approx(14 / 16)
    report = f"runs/{run['id']}/files/report.json"
    assert api.get(report).status_code == 200
    assert api_as(cast.experimenter, "read").get(report).status_code == 403
