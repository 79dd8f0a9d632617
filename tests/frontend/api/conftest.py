import uuid
from datetime import date

import pytest
from django.test import Client
from django.utils import timezone

from analysis import runs
from analysis.models import Run
from analysis.models.classifiers import Analysis, Classifier, Labelling
from analysis.models.sequences import Proposal
from analysis.models.sharing import AccessRequest, Download, Grant, Signature
from analysis.reports.model import Report
from labs import jobs
from labs.tokens import create_token
from studies.running.payment import pay_out
from tests import factories


class Api(Client):
    """Addresses may be relative to the API's root. Bodies are JSON unless a `form` is given."""

    def __init__(self, user=None, scope="write", **options):
        self.token = user and create_token(user, "test", scope)
        headers = {"Authorization": f"Bearer {self.token}"} if user else {}
        super().__init__(headers=headers, **options)

    def generic(self, method, path, *arguments, **options):
        whole = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return super().generic(method, whole, *arguments, **options)

    def send(self, address, method="post", **body):
        return getattr(self, method)(address, body, "application/json")

    def rows(self, address, **filters):
        response = self.get(address, filters)
        assert response.status_code == 200, response.text
        return response.json()["results"]


@pytest.fixture
def api_as():
    return Api


@pytest.fixture
def api(cast):
    return Api(cast.experimenter)


@pytest.fixture
def schema(client):
    return client.get("/api/v1/schema/").json()


@pytest.fixture
def ids(cast, study):
    """For each first word of an address, the id of something of our lab's."""
    factories.fill(pool := study.pools.get())
    corpus, job, now = study.corpus, study.job, timezone.now()
    release, recording = factories.released(study), corpus.recordings.first()
    sheet = jobs.enqueue(cast.lab, "imported-ratings", "Analyse sheet.csv")
    run = Run(lab=cast.lab, corpus=corpus, kind="model", settings={}, folder=sheet.chain)
    runs.store(run, Report("A model", []))
    made_up = {"synthetic": True, "simulated": False, "feature_sets": [["mlbns", 1]]}
    model = Classifier.objects.create(corpus=corpus, run=run, classes=["anger"], **made_up)
    found = [{"start": 0.0, "end": 1.0, "label": "walk", "votes": [1]}]
    Proposal.objects.create(recording=recording, segments=found, emotions=["anger"])
    cast.lab.styles.create(name="Ours")
    person = {"study": study, "user": cast.outsider, "name": "Name", "affiliation": "Place"}
    Signature.objects.create(email=cast.outsider.email, text="Terms", **person)
    Download.objects.create(release=release, file="labels.csv", day=date(2020, 1, 1))
    things = {
        "access-requests": AccessRequest.objects.create(purpose="Study", **person),
        "actors": recording.actor,
        "analyses": Analysis.objects.create(
            corpus=corpus, kind="model", options={}, job=job, run=run
        ),
        "classifiers": model,
        "clips": recording.segments.get(),
        "corpora": corpus,
        "grants": Grant.objects.create(approved=True, granted_at=now, **person),
        "imports": corpus.imports.get(),
        "jobs": job,
        "labellings": Labelling.objects.create(classifier=model, job=job, synthetic=True),
        "labs": cast.lab,
        "participants": study.participants.first(),
        "payouts": pay_out(pool, "approvals"),
        "pools": pool,
        "rating-sheets": sheet,
        "recordings": recording,
        "releases": release,
        "runs": run,
        "searches": corpus.searches.create(job=job),
        "skeletons": cast.lab.skeletons.create(question={"names": ["p0"], "guess": {}}),
        "video-uploads": corpus.video_uploads.create(folder="none"),
        "stimuli": study.stimuli.first(),
        "studies": study,
    }
    return {word: thing.pk for word, thing in things.items()} | {"uploads": str(uuid.uuid4())}


@pytest.fixture
def readable(schema, ids):
    """The schema's GET operations, by their addresses with real ids."""

    def real(path):
        return path.format(id=ids.get(path.split("/")[3]), name="report.json")

    return {real(path): each["get"] for path, each in schema["paths"].items() if "get" in each}
