import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.db.models import F
from django.test import Client

from labs.errors import InputError
from studies import designing
from studies.models import Participant, Pool
from studies.recruiters import RECRUITERS, invitations, recruiter_of
from studies.running import monitor, payment
from tests import factories

AGREE = {"consent": "on", "adult": "on"}
WORKER = {"PROLIFIC_PID": "worker1", "STUDY_ID": "study", "SESSION_ID": "submission1"}
SONA = "https://school.example.org/webstudy_credit.aspx?experiment_id=1&survey_code=XXXX"


def pool_of(study, recruiter, **settings):
    settings = RECRUITERS[recruiter].load(settings).dump()
    return designing.add_pool(
        Pool(study=study, name=recruiter, recruiter=recruiter, settings=settings)
    )


def join(pool, query, client=None, form=AGREE, **headers):
    """The page that someone ends on who follows the link and agrees."""
    client, entry = client or Client(), f"/s/{pool.code}/"
    page = client.get(entry, query, follow=True)
    return (
        client.post(entry, form, follow=True, headers=headers)
        if 'name="adult"' in page.text
        else page
    )


def test_prolific_gets_a_code_for_each_outcome(corpus):
    pool = pool_of(factories.launched(corpus, instructed_checks=2), "prolific")

    def exit_of(page):
        return next(
            name for name, code in pool.settings.items() if f'complete?cc={code}"' in page.text
        )

    for outcome in ("no_consent", "screened_out", "incompatible"):
        assert exit_of(join(pool, WORKER, form={outcome: ""})) == outcome
    assert not Participant.objects.exists()
    for name, attentive in (("completed", True), ("failed_checks", False)):
        query = WORKER | {"PROLIFIC_PID": name}
        assert "complete?cc" not in join(pool, query).text
        factories.rate_all(Participant.objects.get(worker=name), attentive=attentive)
        assert exit_of(join(pool, query)) == name
    funnel = monitor.funnel(pool)
    assert (funnel["Declined"], funnel["Consented"], funnel["Excluded"]) == (1, 2, 1)


def test_a_worker_resumes_anywhere_but_their_id_alone_opens_nothing(study):
    pool = pool_of(study, "prolific")
    assert join(pool, WORKER).request["PATH_INFO"] == join(pool, WORKER).request["PATH_INFO"]
    assert "taken part" in join(pool, WORKER | {"SESSION_ID": "guess"}).text
    assert Participant.objects.count() == 1


def test_a_link_with_its_placeholders_unfilled_admits_nobody(study):
    for pool in (pool_of(study, "prolific"), pool_of(study, "sona", completion_url=SONA)):
        for query in (recruiter_of(pool).query(), ""):
            assert "incomplete" in Client().get(f"/s/{pool.code}/{query}", follow=True).text
        assert "incomplete" in Client().post(f"/s/{pool.code}/", AGREE).text
    assert not Participant.objects.exists()


@pytest.fixture
def signed(settings):
    """Signs claims with the key that a stand-in for Prolific's key server publishes."""
    key = rsa.generate_private_key(65537, 2048)
    keys = {"keys": [jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), True) | {"kid": "k"}]}

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(keys).encode())

    with HTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.PROLIFIC_KEYS_URL = f"http://127.0.0.1:{server.server_port}/"
        yield lambda claims, key=key: jwt.encode(claims, key, "RS256", {"kid": "k"})
        server.shutdown()


def test_secure_links_are_verified_once_and_leave_the_address(study, signed):
    pool = pool_of(study, "prolific", secure=True)
    claims = {
        "iss": "https://www.prolific.com",
        "aud": f"http://testserver/s/{pool.code}/{recruiter_of(pool).query()}",
        "sub": "submission1",
        "exp": time.time() + 120,
        "prolific": WORKER,
    }
    changes = ({"exp": time.time() - 99}, {"aud": "http://testserver/s/other/"}, {"iss": "other"})
    bad = [signed(claims | change) for change in changes]
    for token in [*bad, signed(claims, rsa.generate_private_key(65537, 2048)), "", "a.b.c"]:
        assert "incomplete" in join(pool, WORKER | {"prolific_token": token}).text
    client = Client()
    entered = client.get(
        f"/s/{pool.code}/", {"prolific_token": signed(claims), "PROLIFIC_PID": "x"}
    )
    assert entered.url == f"/s/{pool.code}/"
    client.post(entered.url, AGREE)
    assert Participant.objects.get().worker == "worker1"


def test_sona_gives_credit_but_a_guessed_code_erases_nothing(study):
    pool, own = pool_of(study, "sona", completion_url=SONA), Client()
    assert "survey_code" not in join(pool, {"id": "1001"}, form={"screened_out": ""}).text
    join(pool, {"id": "1001"}, own)
    token = factories.rate_all(Participant.objects.get()).token
    for client, may_withdraw in ((own, True), (Client(), False)):
        page = join(pool, {"id": "1001"}, client).text
        assert 'experiment_id=1&amp;survey_code=1001"' in page
        assert (token in page) == may_withdraw


def test_a_guessed_code_opens_no_session_in_use_and_shares_none(study):
    pool, own, other = pool_of(study, "sona", completion_url=SONA), Client(), Client()
    first = join(pool, {"id": "1001"}, own).wsgi_request.path
    assert "another browser" in join(pool, {"id": "1001"}, other).text
    assert join(pool, {"id": "1001"}, own).wsgi_request.path == first
    Participant.objects.update(seen_at=F("seen_at") - timedelta(minutes=31))
    second = join(pool, {"id": "1001"}, other).wsgi_request.path
    assert second == f"/p/{Participant.objects.get().token}/"
    assert own.get(first).status_code == 404


@pytest.mark.parametrize("url", ["javascript:x", "http://example.org/", "https://{id}/"])
def test_a_completion_address_must_be_https(url):
    with pytest.raises(InputError, match="https://"):
        RECRUITERS["connect"].load({"completion_url": url})


def test_an_invitation_admits_one_person(console, study):
    pool = pool_of(study, "invitations")
    invitations.invite(pool, 2)
    code = pool.invitations.first().code
    for _ in range(2):
        join(pool, {"invitation": code})
    assert "incomplete" in join(pool, {"invitation": "made-up"}).text
    assert Participant.objects.count() == 1
    lines = console.get(f"/pools/{pool.pk}/invitations.csv").text.splitlines()
    assert lines[1] == f"http://testserver/s/{pool.code}/?invitation={code},true"


def test_a_classroom_behind_one_address_passes_and_a_flood_does_not(corpus, settings, monkeypatch):
    settings.PUBLIC_URL = "http://testserver"
    monkeypatch.setattr("studies.recruiters.open.HOUR", 10**9)
    study = factories.launched(corpus, ratings_per_clip=100, clips_per_rater=1)
    for _ in range(40):
        join(study.pools.get(), {})
    assert Participant.objects.count() == 40
    strict = pool_of(study, "open", per_hour=1)
    visitors = ("a", "b", "forged, a")
    busy = ["<p>Many people" in join(strict, {}, **{"X-Forwarded-For": v}).text for v in visitors]
    assert busy == [False, False, True]


def test_the_next_person_at_a_shared_computer_starts_afresh(study):
    pool, client = study.pools.get(), Client()
    join(pool, {}, client)
    factories.rate_all(Participant.objects.get())
    assert "completion code" in join(pool, {"utm": "x"}, client).text
    client.post(f"/s/{pool.code}/", {"next_person": ""})
    join(pool, {}, client)
    assert Participant.objects.count() == 2


def test_someone_whose_id_was_erased_still_finds_their_page(study):
    pool, client = pool_of(study, "prolific"), Client()
    join(pool, WORKER, client)
    factories.rate_all(Participant.objects.get())
    Participant.objects.update(worker="", submission="", completion_code="")
    assert "answers are saved" in join(pool, WORKER, client).text


def test_prolific_s_shared_code_never_stands_in_for_an_id(study):
    pool = pool_of(study, "prolific")
    join(pool, WORKER)
    Participant.objects.update(worker="", submission="")
    assert factories.rate_all(Participant.objects.get()).completion_code
    assert not payment.due(pool, "approvals").exists()


def test_prolific_s_outcomes_cannot_share_a_code():
    with pytest.raises(InputError, match="a code of its own"):
        RECRUITERS["prolific"].load({"completed": "SAME", "no_consent": "same"})


def test_links_that_work_on_one_computer_only_say_so(console, study, settings):
    for address in ("", "http://testserver"):
        settings.PUBLIC_URL = address
        for tab in ("", "recruiting/"):
            text = console.get(f"/studies/{study.pk}/{tab}").text
            assert ("Running a server" in text) == (not address)
