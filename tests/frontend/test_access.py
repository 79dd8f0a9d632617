"""Every address that takes an id, walked as each kind of visitor."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis import runs
from corpus.models import Consent
from frontend.console.urls import urlpatterns
from labs.models import Job
from labs.tokens import create_token
from studies.running.payment import pay_out
from tests import factories

OWNERS_ONLY = ("labs/", "members/")
ANALYSTS_TOO = ("releases/",)


@pytest.fixture
def ids(cast, study, monkeypatch):
    """For each first word of an address, the id of something in our lab."""
    monkeypatch.setattr(runs, "TREES", 5)
    factories.fill(study.pools.get())
    runs.update_results(study, False)
    corpus = study.corpus
    return {
        "releases": factories.released(study).pk,
        "corpora": corpus.pk,
        "actions": corpus.actions.first().pk,
        "recordings": corpus.recordings.first().pk,
        "segments": study.stimuli.first().segment_id,
        "imports": corpus.imports.get().pk,
        "jobs": study.job_id,
        "labs": cast.lab.pk,
        "members": cast.analyst.memberships.get().pk,
        "participants": study.participants.first().pk,
        "payouts": pay_out(study.pools.get(), "approvals").pk,
        "pools": study.pools.get().pk,
        "runs": corpus.runs.first().pk,
        "stimuli": study.stimuli.first().pk,
        "studies": study.pk,
    }


def addresses(ids):
    for route in (str(pattern.pattern) for pattern in urlpatterns):
        if "<int:pk>" in route and route.split("/")[0] in ids:
            yield re.sub(
                r"<int:\w+>", "0", route.replace("<int:pk>", str(ids[route.split("/")[0]]))
            )


def statuses(client, address):
    return {client.get(f"/{address}").status_code, client.post(f"/{address}").status_code} - {405}


def test_only_the_right_people_reach_each_page(client, cast, ids):
    for address in addresses(ids):
        client.logout()
        assert client.get(f"/{address}").url.startswith("/sign-in/"), address
        refused = [cast.outsider]
        refused += [] if address.startswith(ANALYSTS_TOO) else [cast.analyst]
        refused += [cast.experimenter] if address.startswith(OWNERS_ONLY) else []
        for user in refused:
            client.force_login(user)
            assert statuses(client, address) == {404}, (address, user)
        client.force_login(cast.owner)
        # An id after the first is 0, which may name nothing, and no take has been searched yet.
        absent = [404] * ("/0" in address or address.endswith(("timeline/", "phases.csv")))
        assert client.get(f"/{address}").status_code in (200, 302, 400, 405, *absent), address


def test_lists_show_nothing_of_another_lab(client, cast, ids):
    for user, sees in ((cast.owner, True), (cast.outsider, False)):
        client.force_login(user)
        for address in ("/corpora/", "/studies/", "/jobs/", "/releases/", "/api/v1/releases/"):
            assert bool(re.search("Takes|Our study", client.get(address).text)) == sees, address


def test_an_analyst_downloads_with_a_token_until_an_actor_withdraws(client, cast, study, ids):
    def fetched(user, name="ratings.csv", **headers):
        headers["Authorization"] = f"Bearer {create_token(user, 'test')}" if user else ""
        return client.get(f"/api/v1/releases/{ids['releases']}/files/{name}", headers=headers)

    whole = fetched(cast.analyst, Accept="text/csv")
    assert whole.getvalue().startswith(b"rater,clip,")
    assert fetched(cast.analyst, Range="bytes=6-9").getvalue() == b"clip"
    assert fetched(cast.analyst, "..").status_code == 404
    assert (fetched(cast.outsider).status_code, fetched(None).status_code) == (404, 401)
    study.corpus.actors.update(consent=Consent.WITHDRAWN)
    assert fetched(cast.analyst).status_code == 410


def test_lists_take_no_more_queries_as_they_grow(console, study, ids):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for address in ("/corpora/", "/studies/", "/jobs/", "/releases/", "/api/v1/releases/"):
                console.get(address)
        return len(captured)

    before, jobs_before = queries(), Job.objects.count()
    for _ in range(2):
        factories.drafted(study.corpus)
        factories.released(study)
    assert Job.objects.count() > jobs_before
    assert queries() == before


def test_the_schema_and_the_health_check_need_no_account(db, client):
    assert "/api/v1/releases/" in client.get("/api/v1/schema/").json()["paths"]
    assert client.get("/healthz").json() == {"status": "ok"}
