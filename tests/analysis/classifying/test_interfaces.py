"""Analyses and saved models through pages and REST."""

import csv
import io
import uuid
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.classifying import analysing, labelling
from analysis.features.sets import SETS
from analysis.models.classifiers import Classifier, Labelling
from analysis.reports.learning import ANALYSES
from corpus.models import Consent
from labs import files
from labs.errors import InputError
from labs.tokens import create_token
from tests import factories


@pytest.fixture
def classifier(trio):
    analysing.start(trio, "model", method="forest", trees=30, name="Ours alone")
    factories.run_jobs()
    return Classifier.objects.get()


@pytest.fixture
def api(client, cast):
    client.defaults["HTTP_AUTHORIZATION"] = (
        f"Bearer {create_token(cast.experimenter, 'test', 'write')}"
    )
    return client


def test_an_analysis_is_started_from_its_page_and_opens_its_report(console, corpus):
    assert "Principal components" in console.get(f"/corpora/{corpus.pk}/analyses/").text
    form = f"/corpora/{corpus.pk}/analyses/new/?analysis="
    assert all(console.get(form + kind).status_code == 200 for kind in ANALYSES)
    refused = console.post(form + "actions", {"action_groups": "arms: knock, fly"})
    assert "There is no action &#x27;fly&#x27;" in refused.text
    waiting = console.post(form + "recognition", {"method": "auto", "trees": 500, "seed": 0}).url
    assert "data-job" in console.get(waiting).text
    factories.run_jobs()
    assert "On actors that it never saw" in console.get(waiting, follow=True).text
    assert "% on unseen actors" in console.get(f"/corpora/{corpus.pk}/analyses/").text


def test_an_analysis_over_rest(api, corpus):
    def post(**body):
        return api.post("/api/v1/analyses/", {"corpus": corpus.pk, **body}, "application/json")

    started = post(analysis="model", method="forest", trees=5)
    assert (started.status_code, started.json()["job"]["state"]) == (202, "queued")
    factories.run_jobs()
    done = api.get(started.json()["url"]).json()
    assert done["summary"]["balanced_accuracy"] == corpus.runs.get().summary["balanced_accuracy"]
    assert api.get(done["report"]).json()["files"]
    assert api.get("/api/v1/classifiers/").json()["results"][0]["id"] == done["classifier"]
    assert "no option 'trees'" in post(analysis="pca", trees=5).json()["detail"]
    assert "/api/v1/labellings/{id}/" in api.get("/api/v1/schema/").json()["paths"]
    assert post(tres=5).status_code == post(method="magic").status_code == 400


def test_an_uploaded_file_gets_the_same_answer_as_its_clip(api, classifier, trio, three_actors):
    recording, address = trio.recordings.first(), f"/api/v1/classifiers/{classifier.pk}/labellings/"
    sent = [
        SimpleUploadedFile("new.bvh", (three_actors / recording.source_name).read_bytes()),
        SimpleUploadedFile("broken.bvh", b"HIERARCHY"),
    ]
    started = [api.post(address, body).json() for body in ({"files": sent}, {"corpus": trio.pk})]
    assert started[0]["answers"] is None
    factories.run_jobs()
    uploaded, clips = (api.get(each["url"]).json() for each in started)
    (answer,) = uploaded["answers"]
    (same,) = [a for a in clips["answers"] if a["clip"] == recording.segments.get().pk]
    assert answer["probabilities"] == pytest.approx(same["probabilities"])
    assert sum(answer["probabilities"].values()) == pytest.approx(1)
    assert (answer["label"], same["seen"]) == (same["intended"], True)
    assert [each["file"] for each in uploaded["failed"]] == ["broken.bvh"]
    assert "synthetic" in uploaded["made_up"]
    assert not list(files.path(files.UPLOADS).iterdir())
    assert api.post(address, {}).status_code == 400


def test_labels_on_a_page_and_as_a_sheet(console, classifier, three_actors):
    batch, data = uuid.uuid4(), next(three_actors.rglob("*.bvh")).read_bytes()
    console.put(f"/uploads/{batch}?name==<b>.bvh", data)
    page = console.post(f"/classifiers/{classifier.pk}/", {"batch": batch}).url
    factories.run_jobs()
    assert "=&lt;b&gt;.bvh" in console.get(page).text
    (row,) = csv.DictReader(io.StringIO(console.get(f"{page}labels.csv").text))
    assert row["file"] == "'=<b>.bvh"
    assert float(row[f"p_{row['label']}"]) > 1 / 3
    page = console.post(f"/classifiers/{classifier.pk}/", {"corpus": classifier.corpus_id}).url
    factories.run_jobs()
    assert "learnt from the actors of 18" in console.get(page).text


def test_a_model_refuses_other_features_and_outlives_no_consent(classifier, trio, monkeypatch):
    queued, version = labelling.start(classifier, trio), SETS["mlbns"].version
    with monkeypatch.context() as patch:
        patch.setitem(SETS, "mlbns", replace(SETS["mlbns"], version=99))
        with pytest.raises(InputError, match=f"version {version} of the mlbns .* version 99"):
            labelling.start(classifier, trio)
        factories.run_jobs(may_fail=True)
    assert "Train it again" in Labelling.objects.get(pk=queued.pk).job.error
    gone = trio.actors.create(name="Mislabelled", code="A-0", consent=Consent.WITHDRAWN)
    trio.recordings.filter(pk=trio.recordings.first().pk).update(actor=gone)
    with pytest.raises(InputError, match="has withdrawn"):
        labelling.start(classifier, trio)
    trio.actors.update(consent=Consent.WITHDRAWN)
    trio.recordings.all().delete()
    assert "has withdrawn" in labelling.objection(classifier)


def test_only_the_lab_s_experimenters_reach_any_of_it(client, cast, classifier, trio):
    labelled, analysis = labelling.start(classifier, trio), trio.analyses.get()
    factories.run_jobs()
    shared = [f"analyses/{analysis.pk}/", f"classifiers/{classifier.pk}/"]
    shared.append(f"labellings/{labelled.pk}/")
    addresses = [
        *(f"{prefix}{each}" for each in shared for prefix in ("/", "/api/v1/")),
        *(f"/labellings/{labelled.pk}/labels.csv", f"/corpora/{trio.pk}/analyses/"),
        *(f"/api/v1/classifiers/{classifier.pk}/labellings/", "/api/v1/analyses/"),
        f"/analyses/{analysis.pk}/delete/",
    ]
    for user in (cast.outsider, cast.analyst):
        client.force_login(user)
        for address in addresses:
            got, posted = client.get(address), client.post(address, {"corpus": trio.pk})
            assert posted.status_code in (404, 405), address
            assert got.status_code in (404, 405) or got.json()["results"] == [], address
        assert client.get("/api/v1/classifiers/").json()["results"] == []
    client.force_login(cast.experimenter)
    theirs = cast.outsider.memberships.get().lab.corpora.create(name="Theirs")
    assert client.post(f"/classifiers/{classifier.pk}/", {"corpus": theirs.pk}).status_code == 404
    stored = files.path(classifier.file_name)
    assert stored.exists()
    client.post(f"/analyses/{analysis.pk}/delete/")
    assert not any(each.exists() for each in (stored, Classifier.objects, Labelling.objects))
