from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from frontend.console import accounts as pages
from frontend.console import guarding
from frontend.network import network_of
from labs import accounts, throttling
from labs.models import Attempt

RIGHT = "a long pass phrase"
CHOSEN = {"password1": RIGHT, "password2": RIGHT}


@pytest.fixture
def owner(cast):
    cast.owner.set_password(RIGHT)
    cast.owner.save()
    return cast.owner


def tried(password, network=1, client=None, email="owner@example.org"):
    typed = {"username": email, "password": password}
    return (client or Client()).post("/sign-in/", typed, REMOTE_ADDR=f"192.0.2.{network}")


@pytest.mark.parametrize("email", ["OWNER@example.org", "nobody@example.org"])
def test_guessing_stops_for_a_while_whether_or_not_the_account_exists(owner, email):
    assert [tried("wrong", email=email).status_code for _ in range(6)] == [200] * 5 + [429]
    refused = tried(RIGHT, email=email.lower())
    assert "Try again in 15 minutes" in refused.text
    assert 0 < int(refused["Retry-After"]) <= 900
    stored = str(list(Attempt.objects.values()))
    assert Attempt.objects.count() == 15
    assert "192.0" not in stored
    assert "example" not in stored
    assert tried(RIGHT, network=2).status_code == 302
    Attempt.objects.update(expires_at=timezone.now())
    assert tried(RIGHT).status_code == 302
    assert not Attempt.objects.exists()


def test_strangers_on_many_networks_do_not_lock_the_owner_out(owner):
    tried(RIGHT, client=(usual := Client()))
    usual.post("/sign-out/")
    for network in range(guarding.BY_ACCOUNT.tries):
        assert tried("wrong", network).status_code == 200
    assert tried(RIGHT, 99).status_code == 429
    assert tried(RIGHT, 99, usual).status_code == 302
    (new := Client()).post(f"/link/{accounts.sign_in_link(owner)}/", CHOSEN)
    new.post("/sign-out/")
    assert tried(RIGHT, 99, new).status_code == 302


def test_one_network_cannot_try_many_accounts_even_with_an_account_of_its_own(owner):
    tried(RIGHT, client=(browser := Client()))
    emails = (f"{number}@example.org" for number in range(guarding.BY_NETWORK.tries + 1))
    answers = [tried("wrong", 1, browser, email).status_code for email in emails]
    assert answers == [200] * guarding.BY_NETWORK.tries + [429]


def test_the_other_forms_are_throttled(client, owner, settings, monkeypatch, mailoutbox):
    monkeypatch.setattr(pages, "takes_sign_ups", lambda: True)
    emails = (f"{number}@example.org" for number in range(guarding.SIGN_UP_BY_NETWORK.tries + 1))
    answers = [Client().post("/sign-up/", {"email": each, **CHOSEN}).status_code for each in emails]
    assert answers[-2:] == [302, 429]
    settings.SENDS_MAIL = True
    answers = [client.post("/reset/", {"email": owner.email}).status_code for _ in range(4)]
    assert (answers[-2:], len(mailoutbox)) == ([200, 429], 3)
    client.force_login(owner)
    answers = [client.post("/account/", {"old_password": "x", **CHOSEN}) for _ in range(6)]
    assert [answer.status_code for answer in answers[-2:]] == [200, 429]


def test_tries_made_at_once_do_not_pass_the_limit(transactional_db):
    def passes(_):
        try:
            return bool(throttling.count({throttling.Limit("test", 3, 1): "subject"}))
        except throttling.Throttled:
            return False
        finally:
            connection.close()

    assert passes(0)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(passes, range(16))) <= 2


def test_a_forwarded_address_counts_only_behind_the_proxy(rf, settings):
    def network(forwarded):
        return network_of(rf.get("/", headers={"X-Forwarded-For": forwarded}))

    assert network("192.0.2.1") == "127.0.0.1"
    settings.PUBLIC_URL = "https://example.org"
    assert network("192.0.2.9, 192.0.2.1") == network("::ffff:192.0.2.1") == "192.0.2.1"
    assert network("2001:db8::1") == network("2001:db8::2") != network("2001:db8:1::1")


def test_a_new_password_ends_the_marks_of_whoever_knew_the_old_one(owner):
    tried(RIGHT, client=(thief := Client()))
    tried(RIGHT, client=(usual := Client()))
    usual.post("/account/", {"old_password": RIGHT, **CHOSEN})
    for _ in range(guarding.BY_ACCOUNT_AND_NETWORK.tries):
        tried("wrong")
    assert [tried("wrong", 1, each).status_code for each in (thief, usual)] == [429, 200]
