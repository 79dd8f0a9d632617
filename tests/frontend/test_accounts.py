import re
import socket
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from analysis.models.sharing import Access, Sharing
from frontend.console import accounts as pages
from labs import accounts
from labs.errors import InputError
from labs.models import Lab, Link, Role, User
from labs.tokens import create_token
from tests import factories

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


def test_a_sign_in_link_outlasts_a_get_and_works_once(client, cast):
    link = f"/link/{accounts.sign_in_link(cast.analyst)}/"
    assert client.head(link).status_code == 200
    assert client.get(link)["Referrer-Policy"] == "strict-origin"
    assert client.get("/account/").status_code == 302
    assert client.post(link, follow=True).redirect_chain[-1] == ("/releases/", 302)
    assert Client().post(link).status_code == 400
    client.post("/account/", NEW)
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


@pytest.fixture
def sharing(cast, monkeypatch):
    monkeypatch.setattr(pages, "takes_sign_ups", lambda: True)


def chosen(password):
    return dict.fromkeys(["password1", "password2"], password)


def link_in(mail):
    return re.search(r"/link/\S+", mail.body)[0]


def signed_in(client):
    return client.get("/account/").status_code == 200


def test_sign_up_opens_once_a_release_is_shared(client, study):
    factories.fill(study.pools.get())
    release = factories.released(study)
    assert client.post("/sign-up/", NEW).status_code == 403
    assert "/sign-up/" not in client.get("/sign-in/").text
    Sharing.objects.create(study=study, access=Access.APPROVAL)
    page = f"/releases/{release.pk}/"
    assert client.post(f"/sign-up/?next={page}", NEW).url == page
    assert not User.objects.get(email="new@example.org").memberships.exists()
    for address in ("/", page, "/account/", "/account/tokens/", "/corpora/", "/studies/", "/jobs/"):
        assert client.get(address, follow=True).status_code == 200, address


@pytest.mark.parametrize("elsewhere", ["//example.org/", "https://example.org/", "sign-out"])
def test_nobody_is_sent_on_to_another_site(client, sharing, elsewhere):
    assert client.post(f"/sign-up/?next={elsewhere}", NEW).url == "/"


def test_an_address_that_someone_else_took_is_won_back_whole(client, cast, sharing):
    squatter = Client()
    squatter.post("/sign-up/", NEW)
    user = User.objects.get(email="new@example.org", confirmed=False)
    create_token(user, "kept")
    spare = accounts.sign_in_link(user)
    invitation = f"/link/{accounts.invite(cast.lab, Role.EXPERIMENTER)}/"
    theirs = chosen("the real person's phrase")
    assert "reset the password" in client.post(invitation, NEW | theirs).text
    assert not user.memberships.exists()

    link = f"/link/{accounts.sign_in_link(accounts.user_with(NEW['email']))}/"
    assert client.post(link).status_code == 200
    assert not signed_in(client)
    client.post(link, theirs)
    client.post(invitation)
    assert User.objects.get(pk=user.pk).confirmed
    assert user.memberships.get().lab == cast.lab
    assert not signed_in(squatter)
    assert not user.tokens.exists()
    assert squatter.post(f"/link/{spare}/", NEW).status_code == 400
    squatter.post("/sign-in/", {"username": user.email, "password": NEW["password1"]})
    assert not signed_in(squatter)


def test_with_mail_only_the_address_s_reader_gets_the_account(
    client, sharing, settings, mailoutbox
):
    settings.SENDS_MAIL = True
    new = client.post("/sign-up/?next=/account/", NEW)
    assert not User.objects.filter(email="new@example.org").exists()
    known = client.post("/sign-up/?next=/account/", {"email": "owner@example.org"})
    assert new.text.replace("new@", "owner@") == known.text
    assert client.post(link_in(mailoutbox[0]), NEW | {"email": "x@example.org"}).url == "/account/"
    assert User.objects.get(email="new@example.org").confirmed


def test_a_reset_by_mail_does_not_tell_who_has_an_account(client, cast, settings, mailoutbox):
    assert "kinesphere link --email" in client.post("/reset/", NEW).text
    assert not mailoutbox
    settings.SENDS_MAIL = True
    cast.owner.set_password("the forgotten phrase")
    cast.owner.save()
    (elsewhere := Client()).force_login(cast.owner)
    known, unknown = (
        client.post("/reset/", {"email": f"{name}@example.org"}).text
        for name in ("owner", "nobody")
    )
    assert known == unknown.replace("nobody@", "owner@")
    assert [("/link/" in mail.body) for mail in mailoutbox] == [True, False]
    assert Link.objects.get().expires_at <= timezone.now() + timedelta(hours=1)
    assert signed_in(elsewhere)
    assert "too common" in client.post(link_in(mailoutbox[0]), chosen("password123")).text
    client.post(link_in(mailoutbox[0]), NEW)
    assert signed_in(client)
    assert not signed_in(elsewhere)


def test_a_mail_server_that_is_down_is_reported(client, cast, settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = (
        True,
        "django.core.mail.backends.smtp.EmailBackend",
    )
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        assert "could not be sent" in client.post("/reset/", NEW).text


def test_changing_a_password_needs_the_old_one_and_keeps_tokens(client, sharing):
    client.post("/sign-up/", NEW)
    user = User.objects.get(email="new@example.org")
    (elsewhere := Client()).force_login(user)
    create_token(user, "kept")
    assert client.post("/account/", chosen("another long phrase")).status_code == 200
    client.post("/account/", {"old_password": NEW["password1"], **chosen("another long phrase")})
    assert signed_in(client)
    assert not signed_in(elsewhere)
    assert user.tokens.exists()


def test_an_invitation_opens_nobody_else_s_account(client, cast):
    link = f"/link/{accounts.invite(cast.lab, Role.ANALYST, cast.owner)}/"
    assert "has an account" in client.post(link, NEW | {"email": cast.outsider.email}).text
    cast.outsider.refresh_from_db()
    assert not signed_in(client)
    assert not cast.outsider.has_password
    assert client.post(link, NEW).status_code == 302


def test_invitations_are_listed_revoked_and_end_with_their_maker_s_role(client, cast):
    client.force_login(cast.owner)
    address = f"/labs/{cast.lab.pk}/"
    for note, role in (("For the student", Role.ANALYST), ("For the head", Role.OWNER)):
        client.post(f"{address}members/", {"role": role.value, "note": note})
    head, student = accounts.invitations(cast.lab)
    assert head.expires_at < student.expires_at
    client.force_login(cast.outsider)
    theirs = cast.outsider.memberships.get().lab_id
    assert client.post(f"/labs/{theirs}/invitations/{student.pk}/revoke/").status_code == 404
    client.force_login(cast.owner)
    page = client.post(f"{address}invitations/{student.pk}/revoke/", follow=True).text
    assert "For the head" in page
    assert "For the student" not in page
    accounts.change_role(cast.analyst.memberships.get(), Role.OWNER)
    accounts.change_role(cast.owner.memberships.get(), Role.ANALYST)
    assert not Link.objects.exists()


def test_an_owner_renames_the_lab_to_a_name_that_is_free(client, cast):
    client.force_login(cast.owner)
    for name, status in [(" Gait  lab", 302), ("theirs", 400), ("", 400)]:
        assert client.post(f"/labs/{cast.lab.pk}/rename/", {"name": name}).status_code == status
    assert Lab.objects.get(pk=cast.lab.pk).name == "Gait lab"
