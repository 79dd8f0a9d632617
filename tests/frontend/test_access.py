"""Every address of the site, walked as each kind of visitor.

A new route is walked by itself, and is taken to be for a lab's experimenters. It needs a line here
only if its first word names a new kind of thing, or if it is open to more people or to fewer.
"""

import re

import pytest
from django.db import connection
from django.db.transaction import atomic, set_rollback
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from analysis import imported, runs
from analysis.classifying import analysing, labelling
from analysis.sharing import granting
from analysis.sharing.terms import set_terms
from corpus.studio import material, videos
from labs import jobs
from labs.models import Job, User
from labs.tokens import create_token
from studies.running.payment import pay_out
from tests import factories
from tests.corpus.nameless import import_nameless
from tests.corpus.studio import kit
from tests.corpus.test_video import film

API = "api/v1/"
PK = "<int:pk>"
# These match a whole route, without the API's root.
PUBLIC = r"sign-(in|out|up)/|reset/|healthz|schema/|docs/|releases/"
BY_SECRET = r"(link|s|p)/<slug:\w+>/.*"
OWNERS = r"(labs|members)/.*"
ONES_OWN = r"account/.*"
READING_A_RELEASE = rf"releases/{PK}/(|croissant\.json|files/<path:name>)"
APPLYING = rf"releases/{PK}/access/"
# Their views find the object, and then nothing to show: no take is searched, no action aligned.
EMPTY = r".*/(timeline/|proposal|phases\.csv)"
FILLERS = {"int": "0", "slug": "a" * 22, "str": "labels.csv", "path": "labels.csv"}
FILLERS["uuid"] = "00000000-0000-4000-8000-000000000000"
BLANK_FORM = (f"batch={FILLERS['uuid']}", "application/x-www-form-urlencoded")  # an upload's id


def routes(patterns=None, above=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = above + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def is_a(kind, route):
    return bool(re.fullmatch(kind, route.removeprefix(API)))


def address_of(route, things):
    if PK in route:
        word = route.removeprefix(API).split(f"/{PK}")[0]
        assert word in things, f"{route}: add one of our lab's {word} to `things`"
        route = route.replace(PK, str(things[word].pk))
    assert not set(route) & set("^$("), f"{route}: the walk reads path() routes only"
    return "/" + re.sub(r"<(\w+):\w+>", lambda found: FILLERS[found[1]], route)


class Visitor:
    """With a session in the console, and a token of the widest scope in the API."""

    def __init__(self, user=None):
        quiet = {"raise_request_exception": False}
        self.user, self.browser, self.script = user, Client(**quiet), Client(**quiet)
        if user:
            self.browser.force_login(user)
            self.script.defaults["HTTP_AUTHORIZATION"] = (
                f"Bearer {create_token(user, 't', 'write')}"
            )

    def ask(self, method, address):
        """Whatever the request changes in the database is undone."""
        client, body = self.browser, BLANK_FORM
        if address.startswith(f"/{API}"):
            client, body = self.script, ("{}", "application/json")
        with atomic():
            response = client.generic(method, address, *(() if method == "GET" else body))
            response.body = response.getvalue()
            set_rollback(True)
        return response

    def is_stopped(self, method, address):
        response = self.ask(method, address)
        if self.user:
            return response.status_code in (404, 405)
        return response.status_code == 401 or response.get("Location", "").startswith("/sign-in/")


def writes_of(address, owner):
    if not address.startswith(f"/{API}"):
        return ["POST"]
    offered = owner.ask("OPTIONS", address)["Allow"]
    return [method for method in ("POST", "PUT", "PATCH", "DELETE") if method in offered]


@pytest.fixture
def guest(cast):
    """An analyst from outside, who is in no lab."""
    return User.objects.create(email="guest@example.org")


@pytest.fixture
def things(cast, study, guest, monkeypatch, tmp_path):
    """For the words before the id in an address, something of our lab."""
    monkeypatch.setattr(runs, "TREES", 5)
    corpus, pool = study.corpus, study.pools.get()
    factories.fill(pool)
    runs.update_results(study, False)
    release, run = factories.released(study), corpus.runs.get(kind="perception")
    analysis = analysing.start(corpus, "model", method="forest", trees=5)
    factories.run_jobs()
    classifier, recording = corpus.classifiers.get(), corpus.recordings.first()
    labelled = labelling.start(classifier, corpus)
    (video,) = videos.attach_videos(recording, [("side.mp4", film(tmp_path / "side.mp4"))], 0)
    material.add_starter_set(corpus)
    sheet = kit.drawn(corpus, [recording.actor])[0]
    import_nameless(cast.lab, tmp_path / "nameless")
    terms = set_terms(study, access="approval")
    granting.apply(study.pk, guest, "A Reader", "An institute", "Gait", terms.agreement_sha256)
    granting.decide(study.access_requests.get(), cast.owner, True)
    create_token(cast.owner, "The owner's")
    return {
        "access-requests": study.access_requests.get(),
        "account/tokens": cast.owner.tokens.get(),
        "actions": corpus.actions.first(),
        "actors": recording.actor,
        "analyses": analysis,
        "classifiers": classifier,
        "clips": study.stimuli.first().segment,
        "corpora": corpus,
        "cue-logs": sheet.logs.create(),
        "emotions": corpus.emotions.first(),
        "grants": study.grants.get(),
        "imports": corpus.imports.get(),
        "jobs": study.job,
        "labellings": labelled,
        "labs": cast.lab,
        "members": cast.analyst.memberships.get(),
        "music": kit.piece(corpus, "joy"),
        "participants": study.participants.first(),
        "payouts": pay_out(pool, "approvals"),
        "pools": pool,
        "rating-sheets": jobs.enqueue(cast.lab, imported.KIND, "Analyse a sheet"),
        "recordings": recording,
        "reference-videos": video,
        "releases": release,
        "run-sheets": sheet,
        "runs": run,
        "scenarios": corpus.scenarios.first(),
        "searches": corpus.searches.create(),
        "segments": study.stimuli.first().segment,
        "signatures": study.signatures.get(),
        "skeletons": cast.lab.skeletons.get(),
        "stimuli": study.stimuli.first(),
        "studies": study,
        "styles": cast.lab.styles.create(name="Our style"),
        "video-uploads": corpus.video_uploads.create(folder="none"),
    }


def faults_of_object(route, address, owner, others):
    """The owner's answer shows that the others are stopped for who they are."""
    for method in ("GET", *writes_of(address, owner)):
        for name, visitor in others.items():
            allowed = name == "experimenter" and not is_a(f"{OWNERS}|{ONES_OWN}", route)
            if not allowed and not visitor.is_stopped(method, address):
                yield f"{method} {address} lets {name} in"
        status = owner.ask(method, address).status_code
        names_more = route.count("<") > 1 or is_a(EMPTY, route)
        if status in (401, 403) or status >= 500 or (status == 404 and not names_more):
            yield f"{method} {address} answers the owner with {status}"


def faults_of_list(route, address, owner, others, secrets):
    anonymous = others["anonymous"]
    if is_a(BY_SECRET, route):
        for method in ("GET", "POST"):
            if anonymous.ask(method, address).status_code not in (400, 404, 405):
                yield f"{method} {address} takes a wrong secret"
        return
    for method in () if is_a(PUBLIC, route) else ("GET", *writes_of(address, owner)):
        if not anonymous.is_stopped(method, address):
            yield f"{method} {address} needs no account"
    for name, visitor in {**others, "owner": owner}.items():
        response = visitor.ask("GET", address)
        if response.status_code >= 500:
            yield f"GET {address} answers {name} with {response.status_code}"
        if name in ("owner", "experimenter") or is_a("releases/|schema/|docs/", route):
            continue
        if leaked := [secret for secret in secrets if secret.encode() in response.body]:
            yield f"GET {address} shows {leaked} to {name}"
        if response.status_code == 200 and route.startswith(API) and rows_in(response, route):
            yield f"GET {address} gives rows to {name}"


def rows_in(response, route):
    if route.endswith(".csv"):
        return len(response.body.splitlines()) > 1
    if route.endswith(".parquet"):
        import pyarrow.parquet

        return pyarrow.parquet.read_metadata(pyarrow.BufferReader(response.body)).num_rows
    # Everyone's own lab, and their own place in it, are theirs to see.
    return not is_a("labs/|members/", route) and response.json().get("results")


def test_only_the_right_people_reach_each_address(cast, guest, things):
    people = {"analyst": cast.analyst, "another lab": cast.outsider, "guest": guest}
    people |= {"experimenter": cast.experimenter, "anonymous": None}
    owner, others = Visitor(cast.owner), {name: Visitor(user) for name, user in people.items()}
    secrets = (
        "Takes",
        "Our study",
        "Our style",
        things["recordings"].source_name,
        cast.owner.email,
    )
    faults = []
    # A removal takes files with it, which no rollback restores, so removals come last.
    for route in sorted(routes(), key=lambda route: bool(re.search("delete|remove", route))):
        address = address_of(route, things)
        if is_a(f"{READING_A_RELEASE}|{APPLYING}", route):
            faults += faults_of_release(route, address, things["studies"], owner, others)
        elif PK in route:
            faults += faults_of_object(route, address, owner, others)
        else:
            faults += faults_of_list(route, address, owner, others, secrets)
    assert faults == []


def faults_of_release(route, address, study, owner, others):
    members, everyone = {"owner", "experimenter", "analyst"}, {"owner", *others}
    data, applying = "files/" in route, is_a(APPLYING, route)
    for access, served in (
        ("private", members),
        ("open", everyone),
        ("approval", members | {"guest"} if data else everyone),
    ):
        set_terms(study, access=access)
        for name, visitor in {**others, "owner": owner}.items():
            expected = name in served and not (applying and name == "anonymous")
            if (visitor.ask("GET", address).status_code == 200) != expected:
                yield f"GET {address} is wrong for {name} while access is {access}"
            if applying and not expected and not visitor.is_stopped("POST", address):
                yield f"POST {address} lets {name} in while access is {access}"


def test_lists_take_no_more_queries_as_they_grow(console, study):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for address in ("/corpora/", "/studies/", "/jobs/"):
                console.get(address)
        return len(captured)

    before, jobs_before = queries(), Job.objects.count()
    for _ in range(2):
        factories.drafted(study.corpus)
    assert Job.objects.count() > jobs_before
    assert queries() == before


def test_the_schema_and_the_health_check_need_no_account(db, client):
    assert "/api/v1/releases/" in client.get("/api/v1/schema/").json()["paths"]
    assert client.get("/healthz").json() == {"status": "ok"}
