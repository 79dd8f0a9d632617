import socket

import pytest

from analysis import runs
from corpus.models import Consent
from kinesphere.simulation.eye import Eye
from labs.models import Job
from labs.tokens import create_token
from labs.working import run_next
from studies import designing, piloting
from studies.models import Participant
from studies.ratings import ratings_of
from tests import factories


@pytest.fixture
def draft(corpus):
    corpus.actors.update(consent=Consent.RELEASE)
    return factories.drafted(corpus, ratings_per_clip=4, instructed_checks=2)


def test_a_pilot_over_rest_needs_no_port_and_ends_on_target(
    draft, client, cast, settings, monkeypatch
):
    headers = {"Authorization": f"Bearer {create_token(cast.experimenter, 'test', 'write')}"}

    def start(**crowd):
        address = f"/api/v1/studies/{draft.pk}/pilot/"
        return client.post(address, crowd, "application/json", headers=headers)

    assert start(careless=0.9).json()["errors"].keys() == {"careless"}
    job = start(careless=0.3, vanishing=0.3).json()
    assert start().json()["id"] == job["id"]
    # As behind a proxy, where plain requests are sent on to https.
    settings.SECURE_SSL_REDIRECT, settings.SECURE_REDIRECT_EXEMPT = True, [r"^[ps]/"]
    monkeypatch.delattr(socket, "create_connection")
    run_next()
    ended = client.get(job["url"], headers=headers, secure=True).json()
    assert ended["state"] == "done"
    assert (ratings_of(draft, True).count(), ratings_of(draft, False).count()) == (32, 0)
    assert draft.participants.exclude(exclusion="").exists()
    assert draft.participants.filter(state=Participant.State.LAPSED).exists()
    assert Job.objects.get(kind="perception").params["simulated"]


def test_changing_the_draft_ends_its_pilot_quietly(draft, monkeypatch):
    careful = Eye.careful

    def meanwhile(*arguments):
        designing.revise(draft, title="Changed")
        return careful(*arguments)

    monkeypatch.setattr(Eye, "careful", meanwhile)
    piloting.start_pilot(draft, 0, 0)
    factories.run_jobs()
    assert not draft.participants.exists()
    assert not piloting.pilots(Job.objects.all(), draft).exists()
    assert runs.latest_perception(draft, True) is None


def test_the_page_says_why_a_pilot_cannot_start(corpus, console):
    study = factories.drafted(corpus)
    address, step = f"/studies/{study.pk}/steer/", {"step": "pilot", "vanishing": 0}
    assert "Careless, %" in console.post(address, {**step, "careless": 41}).text
    assert "No consent" in console.post(address, {**step, "careless": 40}).text
    assert not Job.objects.filter(kind="pilot").exists()
