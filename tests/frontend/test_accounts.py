import re

import pytest

from labs import accounts
from labs.errors import InputError
from labs.models import Lab, Link, Role, User

NEW = {
    "email": "New@Example.org",
    "password1": "a long pass phrase",
    "password2": "a long pass phrase",
}


def test_the_first_link_makes_an_owner_once(db, client):
    replaced, link = (f"/link/{accounts.first_owner_link()}/" for _ in range(2))
    assert client.get(replaced).status_code == 400
    assert client.post(link, {**NEW, "password2": "other"}).status_code == 200
    assert client.post(link, NEW).status_code == 302
    assert User.objects.get().memberships.get().role == Role.OWNER
    client.logout()
    assert client.post(link, {**NEW, "email": "second@example.org"}).status_code == 400
    assert accounts.first_owner_link() is None
    signed = client.post("/sign-in/", {"username": "NEW@example.org", "password": NEW["password1"]})
    assert signed.url == "/"


def test_a_sign_in_link_works_once_and_allows_a_new_password(client, cast):
    link = f"/link/{accounts.sign_in_link(cast.analyst)}/"
    assert client.get(link, follow=True).redirect_chain[-1] == ("/releases/", 302)
    assert client.get(link).status_code == 400
    client.post("/account/", dict.fromkeys(["new_password1", "new_password2"], NEW["password1"]))
    cast.analyst.refresh_from_db()
    assert cast.analyst.check_password(NEW["password1"])


def test_an_owner_invites_someone_with_an_account(client, cast):
    client.force_login(cast.owner)
    client.get(f"/labs/{cast.lab.pk}/members/")
    assert not Link.objects.exists()
    page = client.post(f"/labs/{cast.lab.pk}/members/", {"role": Role.ANALYST.value}).text
    client.force_login(cast.outsider)
    client.post(re.search(r"/link/[\w-]+/", page)[0])
    assert cast.outsider.memberships.get(lab=cast.lab).role == Role.ANALYST


def test_a_lab_keeps_its_last_owner(cast):
    owner = cast.owner.memberships.get()
    with pytest.raises(InputError, match="needs an owner"):
        accounts.change_role(owner, None)
    accounts.change_role(cast.analyst.memberships.get(), Role.OWNER)
    accounts.change_role(owner, None)
    assert not cast.owner.memberships.exists()


def test_a_command_must_name_its_lab_where_there_are_several(cast):
    Lab.objects.create(name="Demo", demo=True)
    with pytest.raises(InputError, match="--lab"):
        accounts.pick_lab(None)
    assert accounts.pick_lab("ours") == cast.lab
