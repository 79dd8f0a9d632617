"""The mail that carries a link to an account."""

import logging

from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string

from frontend.templating import public_url
from labs.errors import InputError

log = logging.getLogger(__name__)


def send(request: HttpRequest, email: str, **context: object) -> None:
    context["site"] = public_url(request, "home")
    text = render_to_string("console/link_mail.txt", context).strip()
    try:
        send_mail("Your Kinesphere account", text, None, [email])
    except OSError:  # which SMTP's errors are too
        log.exception("a mail could not be sent")
        raise InputError("The mail could not be sent. Tell whoever runs this server.") from None
