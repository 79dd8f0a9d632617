"""Who gets a release's data under each kind of terms, and what the lab sees of it."""

import re
from datetime import timedelta
from hashlib import sha256
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analysis.models import Release
from analysis.models.sharing import AccessRequest, Download, Grant, Signature
from analysis.releases import package
from analysis.sharing.granting import apply
from analysis.sharing.terms import STARTER, set_terms, terms_of
from corpus.models import Consent
from frontend.catalogue.documents import as_page
from labs import files
from labs.models import User
from labs.tokens import create_token
from studies.design import from_template
from tests import factories

WHO = {"name": "A Reader", "affiliation": "An institute"}
SAMPLE, FIGURE = "samples/a.mp4", "figures/a.svg"
DATA = ("labels.csv", "stimuli.zip", "report.html", "design.json", SAMPLE)


@pytest.fixture
def release(cast):
    """Only the names of its files matter here, and a real one takes seconds to build."""
    study = cast.lab.corpora.create(name="Takes").studies.create(
        title="Our study", design=from_template("emilya", ["anger", "sadness"]).dump()
    )
    listed = []
    with files.saving() as draft_of:
        for name in (*DATA, "ratings.csv", "folds.csv", "README.md", "DATASHEET.md", FIGURE):
            body = f"What {name} holds".encode()
            draft_of(f"released/{name}").write_bytes(body)
            listed.append({"name": name, "bytes": len(body), "sha256": sha256(body).hexdigest()})
    made = study.releases.create(
        version=1,
        title=study.title,
        synthetic=False,
        simulated=True,
        folder="released",
        files=listed,
        counts={},
        built_by=uuid4(),
        about={"samples": [{"file": SAMPLE}], "figures": [{"file": FIGURE}]},
        published_at=timezone.now(),
    )
    return Release.objects.get(pk=made.pk)


@pytest.fixture
def guest(db):
    """An outside analyst, signed in."""
    client = Client()
    client.user = User.objects.create(email="guest@example.org", confirmed=False)
    client.force_login(client.user)
    return client


def fetch(client, release, name="labels.csv", **headers):
    return client.get(f"/api/v1/releases/{release.pk}/files/{name}", headers=headers)


def gets(client, release, name="labels.csv"):
    """The status of a download, which the page's address for the file and the list must match."""
    status = fetch(client, release, name).status_code
    shown = client.get(f"/releases/{release.pk}/files/{name}").status_code
    assert (shown == 200) == (status == 200)
    if name == "labels.csv":
        listed = client.get("/api/v1/releases/?downloadable=true").json()["results"]
        assert (release.pk in [each["id"] for each in listed]) == (status == 200)
    return status


def sign(client, release, **more):
    address = f"/releases/{release.pk}/access/"
    digest = re.findall(r'name="agreement_sha256" value="(\w+)"', client.get(address).text)
    return client.post(address, {**WHO, "agreed": "on", "agreement_sha256": digest, **more})


def scripted(user):
    return Client(headers={"Authorization": f"Bearer {create_token(user, 'test', 'write')}"})


def test_each_kind_of_terms_shows_and_gives_what_it_should(cast, release, guest):
    visitor, member = Client(), scripted(cast.analyst)
    for access, described, stranger, known in (
        ("private", False, 401, 404),
        ("open", True, 200, 200),
        ("agreement", True, 401, 403),
        ("approval", True, 401, 403),
    ):
        set_terms(release.study, access=access)
        assert fetch(member, release).status_code == 200
        for client, status in ((visitor, stranger), (guest, known)):
            for name in DATA:
                assert gets(client, release, name) == status, (access, name)
            for name in ("DATASHEET.md", FIGURE):
                assert gets(client, release, name) == (200 if described else status)
            listed = client.get("/releases/").text
            assert ("Our study" in listed) == ("simulated raters" in listed) == described
            page = client.get(f"/releases/{release.pk}/")
            assert (page.status_code == 200) == ("simulated raters" in page.text) == described
            assert ("<video" in page.text) == (status == 200)
    set_terms(release.study, public_samples=True)
    assert (gets(visitor, release, SAMPLE), gets(visitor, release)) == (200, 401)


def test_a_private_release_looks_like_none(client, release):
    for address in ("/releases/{}/", "/api/v1/releases/{}/", "/api/v1/releases/{}/croissant.json"):
        ours, none = (client.get(address.format(pk)) for pk in (release.pk, release.pk + 1))
        assert (ours.status_code, ours.content) == (none.status_code, none.content)


def test_a_signature_keeps_its_text_and_a_new_text_needs_another(console, release, guest):
    terms = f"/studies/{release.study_id}/sharing/"
    console.post(terms, {"access": "agreement", "agreement": STARTER, "grant_days": 30})
    assert sign(guest, release, agreed="").status_code == 200
    assert gets(guest, release) == 403
    sign(guest, release)
    assert gets(guest, release) == 200
    end = Grant.objects.get().expires_at
    assert round((end - timezone.now()) / timedelta(days=1)) == 30

    console.post(terms, {"access": "agreement", "agreement": STARTER.replace("\n", "\r\n")})
    assert gets(guest, release) == 200
    read = terms_of(Release.objects.get().study).agreement_sha256
    console.post(terms, {"access": "agreement", "agreement": "Cite <b>us</b>."})
    assert gets(guest, release) == 403
    late = sign(guest, release, agreement_sha256=read).text
    assert "not the current agreement" in late
    assert " checked" not in late
    sign(guest, release)
    assert (gets(guest, release), Grant.objects.get().expires_at) == (200, end)
    kept = Signature.objects.values_list("email", "name", "text")
    assert list(kept) == [(guest.user.email, "A Reader", t) for t in ("Cite <b>us</b>.", STARTER)]
    assert "&lt;b&gt;us" in console.get(f"/signatures/{Signature.objects.first().pk}/").text
    assert "needs a text" in console.post(terms, {"access": "agreement", "agreement": " "}).text


def test_an_expired_grant_is_renewed_by_signing_and_a_revoked_one_is_not(console, release, guest):
    set_terms(release.study, access="agreement")
    sign(guest, release)
    grant, today = f"/grants/{Grant.objects.get().pk}/", timezone.localdate()
    console.post(grant, {"last_day": today})
    assert gets(guest, release) == 200
    console.post(grant, {"last_day": today - timedelta(days=1)})
    assert gets(guest, release) == 403
    sign(guest, release)
    assert gets(guest, release) == 200

    console.post(grant, {"revoke": ""})
    terms = set_terms(release.study, agreement="Another text.")
    again = scripted(guest.user).post(
        f"/api/v1/releases/{release.pk}/access/", WHO | {"agreement_sha256": terms.agreement_sha256}
    )
    assert "revoked" in again.json()["detail"]
    assert "revoked your access" in sign(guest, release).text
    assert gets(guest, release) == 403
    console.post(grant, {"restore": ""})
    sign(guest, release)
    assert gets(guest, release) == 200
    for access, status in (("approval", 403), ("private", 404), ("agreement", 200)):
        set_terms(release.study, access=access)
        assert gets(guest, release) == status


def test_a_request_and_its_decision_are_mailed(console, cast, release, guest, settings, mailoutbox):
    settings.SENDS_MAIL = True
    User.objects.update(confirmed=True)
    set_terms(release.study, access="approval", agreement="")
    sign(guest, release, purpose="Gait")
    console.post(
        f"/access-requests/{AccessRequest.objects.get().pk}/decision/", {"decision": "approve"}
    )
    *asked, decided = mailoutbox
    assert {mail.to[0] for mail in asked} == {cast.owner.email, cast.experimenter.email}
    assert f"/studies/{release.study_id}/sharing/requests/" in asked[0].body
    assert (decided.to, decided.subject.split()[-1]) == ([guest.user.email], "approved")
    assert (gets(guest, release), Signature.objects.count()) == (200, 0)


def test_an_experimenter_decides_a_request(console, release, guest):
    def decide(decision, **more):
        address = f"/access-requests/{AccessRequest.objects.first().pk}/decision/"
        return console.post(address, {"decision": decision, **more})

    set_terms(release.study, access="approval")
    for _ in range(2):
        sign(guest, release, purpose="<i>Gait</i>")
    assert (AccessRequest.objects.count(), gets(guest, release)) == (1, 403)
    assert "1 request for Our study" in console.get("/releases/").text
    waiting = console.get(f"/studies/{release.study_id}/sharing/requests/").text
    assert "&lt;i&gt;Gait" in waiting
    assert "Not verified" in waiting
    decide("decline", reply="Say more.")
    assert "Say more." in guest.get(f"/releases/{release.pk}/").text
    assert (decide("approve").status_code, gets(guest, release)) == (400, 403)
    sign(guest, release, purpose="Gait and mood")
    decide("approve")
    assert gets(guest, release) == 200
    Grant.objects.update(expires_at=timezone.now())
    sign(guest, release, purpose="More of the same")
    assert gets(guest, release) == 403


def test_it_can_be_scripted_and_a_grant_outlives_a_withdrawal(cast, study, guest, monkeypatch):
    monkeypatch.setattr(package, "write_report", lambda *_: ({}, []))
    lab, analyst = scripted(cast.experimenter), scripted(guest.user)

    def call(client, method, address, status=200, **body):
        response = getattr(client, method)(f"/api/v1/{address}", body, "application/json")
        assert response.status_code == status, response.text
        return response.json()

    def rows(address):
        return lab.get(f"/api/v1/{address}").json()["results"]

    factories.fill(study.pools.get())
    publish = f"studies/{study.pk}/releases/"
    assert "licence" in call(lab, "post", publish, 400, licence="Mine")["detail"]
    call(lab, "post", publish, 202, min_ratings=2, title="Gaits", before_deadline=True)
    factories.run_jobs()
    first = Release.objects.get(title="Gaits")
    call(lab, "patch", f"studies/{study.pk}/sharing/", access="approval", grant_days=None)

    access = f"releases/{first.pk}/access/"
    signing = WHO | {
        "agreement_sha256": analyst.get(f"/api/v1/{access}").json()["agreement_sha256"]
    }
    call(analyst, "post", access, 400, **signing)
    assert not Signature.objects.exists()
    assert call(analyst, "post", access, **signing, purpose="Gait")["waiting"]
    (asked,) = rows("access-requests/?outcome=pending")
    assert (asked["purpose"], asked["email_confirmed"]) == ("Gait", False)
    call(lab, "post", f"access-requests/{asked['id']}/decision/", approve=True)
    assert fetch(analyst, first).status_code == 200

    study.corpus.actors.filter(pk=first.actors.first().pk).update(consent=Consent.WITHDRAWN)
    call(lab, "post", f"releases/{first.pk}/publish-again/", 202)
    factories.run_jobs()
    second = Release.objects.get(version=2)
    assert (gets(guest, second), gets(guest, first), gets(guest, first, "README.md")) == (
        200,
        410,
        410,
    )
    gone = fetch(analyst, first).json()["detail"]
    assert "taken back their consent" in gone
    assert gone.endswith(f"/api/v1/releases/{second.pk}/")
    page = guest.get(f"/releases/{first.pk}/").text
    assert f'Use <a href="/releases/{second.pk}/">version 2' in page
    assert "/files/" not in page
    assert re.findall(r"Gaits, version (\d)", guest.get("/releases/?q=gaits").text) == ["2"]
    assert [each["version"] for each in rows("releases/?withdrawn=true&access=approval")] == [1]

    (grant,) = rows("grants/?active=true")
    call(lab, "patch", f"grants/{grant['id']}/", 400, revoke=True)
    assert not call(lab, "patch", f"grants/{grant['id']}/", revoked=True)["active"]
    assert gets(guest, second) == 403
    assert [each["text"] for each in rows(f"signatures/?study={study.pk}")] == [STARTER]
    assert [each["email"] for each in rows(f"downloads/?release={first.pk}")] == [guest.user.email]


def test_ranges_and_conditions_work_and_do_not_flood_the_log(console, release, guest):
    set_terms(release.study, access="open")
    whole = fetch(guest, release)
    body, tag = whole.getvalue(), whole["ETag"]
    assert tag.strip('"') == next(f["sha256"] for f in release.files if f["name"] == "labels.csv")
    for validator in (tag, whole["Last-Modified"]):
        rest = fetch(guest, release, Range="bytes=10-", **{"If-Range": validator})
        assert (rest.status_code, rest.getvalue()) == (206, body[10:])
    assert fetch(guest, release, **{"If-None-Match": tag}).status_code == 304
    assert fetch(guest, release, Range=f"bytes={len(body)}-").status_code == 416
    assert Download.objects.get().times == 1
    assert fetch(guest, release, Range="bytes=10-", **{"If-Range": '"old"'}).getvalue() == body
    for start in range(1, 6):
        fetch(Client(), release, "ratings.csv", Range=f"bytes={start}-")
    guest.head(f"/api/v1/releases/{release.pk}/files/folds.csv")
    for name in ("README.md", SAMPLE):
        guest.get(f"/releases/{release.pk}/files/{name}")
    log = console.get(f"/studies/{release.study_id}/sharing/downloads.csv").text.splitlines()
    assert [line.split(",", 1)[1] for line in log[1:]] == [
        ",1,ratings.csv,1",
        "guest@example.org,1,labels.csv,2",
    ]
    for name in ("..", "../labels.csv", "samples", "samples/../labels.csv", "/labels.csv"):
        assert fetch(guest, release, name).status_code == 404


def test_stored_pages_and_markdown_run_no_script(console, release):
    for name in ("report.html", FIGURE):
        for root in ("", "/api/v1"):
            policy = console.get(f"{root}/releases/{release.pk}/files/{name}").headers
            assert re.match(r"sandbox [^;]*; default-src 'none'", policy["Content-Security-Policy"])
            assert "script" not in policy["Content-Security-Policy"]
    page = as_page("# A\n<script>1</script> [a](javascript:1) ![b](c.png)\n\n|n|\n|-:|\n|<b>|")
    assert set(re.findall(r"<(\w+)", page)) == {
        *("h2", "p", "a", "table", "thead", "tbody", "tr", "th", "td")
    }
    assert re.findall(r'(?:href|style)="(.*?)"', page) == ["c.png"]


def test_lists_take_as_many_queries_at_300_rows_as_at_3(console, cast, release):
    study = release.study
    terms = set_terms(study, access="approval")

    def grow(numbers):
        for number in numbers:
            user = User.objects.create(email=f"reader{number}@example.org")
            apply(study.pk, user, **WHO, purpose="Gait", agreement_sha256=terms.agreement_sha256)
            Grant.objects.create(study=study, user=user, approved=True, granted_at=timezone.now())
            release.downloads.create(email=user.email, file="labels.csv", day=timezone.now())
            copy = Release.objects.get(pk=release.pk)
            copy.clips, copy.pk, copy._state.adding = {}, None, True
            copy.version, copy.folder, copy.built_by = number + 2, number, number
            if number % 2:
                copy.study = type(study).objects.create(corpus=study.corpus, design=study.design)
            copy.save()
            AccessRequest.objects.filter(user=user).update(
                decided_by=cast.owner, outcome="declined"
            )

    def queries(address):
        console.get(address)  # the first reading of some is entered in the audit log
        with CaptureQueriesContext(connection) as captured:
            assert console.get(address).status_code == 200
        return len(captured)

    lists = ("releases", "access-requests", "grants", "signatures", "downloads")
    tabs = ("", "requests/", "grants/", "signatures/", "downloads/", "downloads.csv")
    addresses = [
        *("/releases/", f"/releases/{release.pk}/"),
        *(f"/api/v1/{each}/?page_size=1000" for each in lists),
        *(f"/studies/{study.pk}/sharing/{tab}" for tab in tabs),
    ]
    grow(range(3))
    few = {address: queries(address) for address in addresses}
    grow(range(3, 300))
    assert {address: queries(address) for address in addresses} == few
