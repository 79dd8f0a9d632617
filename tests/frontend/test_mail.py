"""Mail through a real SMTP exchange on loopback."""

import email.policy
import re
import socketserver
import threading

import pytest
from django.test import Client

from kinesphere import health
from labs import accounts
from labs.models import Role, User

pytestmark = pytest.mark.once

CHOSEN = {"password1": "a long pass phrase", "password2": "a long pass phrase"}


class Sink(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 sink\r\n")
        for line in self.rfile:
            reply = b"550 no" if b"unknown@" in line else b"250 fine"
            if line.upper() == b"DATA\r\n":
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mails.append(email.message_from_bytes(text, policy=email.policy.SMTP))
            self.wfile.write(reply + b"\r\n")


@pytest.fixture
def sink(settings):
    with socketserver.TCPServer(("127.0.0.1", 0), Sink) as server:
        server.mails = []
        settings.SENDS_MAIL = True
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def link_in(mail):
    return re.search(r"http://testserver(/\S+)", mail.get_content())[1]


def test_a_password_is_reset_by_mail(client, cast, sink, caplog):
    cast.owner.set_password("forgotten")
    cast.owner.save()
    assert health.ask(health.mail)[0]
    client.post("/reset/", {"email": "Owner@example.org"})
    [mail] = sink.mails
    assert (mail["To"], mail["From"]) == ("owner@example.org", "kinesphere@localhost")
    assert client.post(link_in(mail), CHOSEN).status_code == 302
    assert "could not be sent" in client.post("/reset/", {"email": "unknown@example.org"}).text
    assert "SMTPRecipientsRefused" in caplog.text
    assert "unknown@" not in caplog.text


def test_an_address_typed_at_an_invitation_is_confirmed_only_by_its_mail(client, cast, sink):
    invitation = accounts.invite(cast.lab, Role.ANALYST, by=cast.owner)
    client.post(f"/link/{invitation}/", {"email": "famous@example.org", **CHOSEN})
    confirmed = User.objects.filter(email="famous@example.org", confirmed=True)
    client.post("/account/confirm/")
    link = link_in(sink.mails[0])
    # The address's real owner, who has no session or another account's, vouches for nobody.
    other = Client()
    assert other.get(link).url.startswith("/sign-in/")
    other.force_login(cast.outsider)
    assert other.get(link).status_code == 400
    assert (confirmed.exists(), len(sink.mails)) == (False, 2)
    client.get(link)
    assert confirmed.exists()
