"""Signing in and up, and one's own password."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from analysis.sharing.rule import releases_for
from frontend.audit.trail import account_event
from frontend.console import guarding, mailing
from frontend.console.passwords import (
    AddressForm,
    ChangeForm,
    ChooseForm,
    NewAccountForm,
    SignInForm,
)
from frontend.forms import explaining
from frontend.lookup import user_of
from frontend.network import network_of
from frontend.templating import public_url
from labs import accounts, throttling
from labs.errors import InputError
from labs.models import User


@contextmanager
def _throttled(form: BaseForm, answer: dict[str, str]) -> Iterator[None]:
    """As `explaining`. For one try too many, `answer` gets the header that says so."""
    with explaining(form):
        try:
            yield
        except throttling.Throttled as refusal:
            answer["Retry-After"] = str(refusal.seconds)
            raise


def _page(
    request: HttpRequest, name: str, form: BaseForm, headers: dict[str, str], **more: object
) -> HttpResponse:
    context = {"form": form, "next": guarding.onward(request), "mail": settings.SENDS_MAIL, **more}
    text = render_to_string(f"console/{name}.html", context, request)
    return HttpResponse(text, status=429 if headers else 200, headers=headers)


def takes_sign_ups() -> bool:
    return releases_for(None).exists()


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    form, headers = SignInForm(request.POST or None), dict[str, str]()
    if form.is_valid():
        email = form.cleaned_data["username"]
        with _throttled(form, headers):
            tried = throttling.count(guarding.password_limits(request, email))
            if isinstance(user := authenticate(request, **form.cleaned_data), User):
                tried.delete()
                account_event(request, user, "Signed in")
                return guarding.admit(request, user)
            if known := User.objects.filter(email=email).first():
                account_event(request, known, "A wrong password was tried")
            raise InputError("The address or the password is wrong.")
    return _page(request, "sign_in", form, headers, sign_up=takes_sign_ups())


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        account_event(request, request.user, "Signed out")
    logout(request)
    return redirect("sign-in")


def _mail_link(request: HttpRequest, email: str, signing_up: bool) -> None:
    """Every address gets one mail, so neither the page nor its delay tells who has an account."""
    user, secret = User.objects.filter(email=email).first(), ""
    if user:
        secret = accounts.sign_in_link(user, accounts.MAILED_LIFE)
        account_event(request, user, "A link to reset the password was asked for")
    elif signing_up:
        secret = accounts.sign_up_link(email)
    link = secret and public_url(request, "link", secret)
    if link and (address := guarding.onward(request)):
        link += f"?{urlencode({'next': address})}"
    mailing.send(request, email, link=link, known=bool(user))


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(guarding.onward(request) or "home")
    if not takes_sign_ups():
        return render(request, "console/sign_up.html", status=403)
    form = (AddressForm if settings.SENDS_MAIL else NewAccountForm)(request.POST or None)
    headers, sent = dict[str, str](), False
    if form.is_valid():
        email, limits = (
            form.cleaned_data["email"],
            {guarding.SIGN_UP_BY_NETWORK: network_of(request)},
        )
        with _throttled(form, headers):
            if isinstance(form, NewAccountForm):
                throttling.count(limits)
                accounts.create(user := form.given_to(User(email=email, confirmed=False)))
                return guarding.admit(request, user)
            throttling.count(limits | {guarding.MAIL_BY_ADDRESS: email})
            _mail_link(request, email, signing_up=True)
            sent = True
    return _page(request, "sign_up", form, headers, sent=sent)


@login_not_required
def reset(request: HttpRequest) -> HttpResponse:
    form, headers, sent = AddressForm(request.POST or None), dict[str, str](), False
    if settings.SENDS_MAIL and form.is_valid():
        email, network = form.cleaned_data["email"], network_of(request)
        with _throttled(form, headers):
            throttling.count({guarding.RESET_BY_NETWORK: network, guarding.MAIL_BY_ADDRESS: email})
            _mail_link(request, email, signing_up=False)
            sent = True
    return _page(request, "reset", form, headers, sent=sent)


def account(request: HttpRequest) -> HttpResponse:
    user, headers = user_of(request), dict[str, str]()
    form = (ChangeForm if user.has_password else ChooseForm)(request.POST or None)
    if form.is_valid():
        with _throttled(form, headers):
            tried = throttling.count({guarding.BY_SESSION: user.email})
            if user.has_password and not user.check_password(form.cleaned_data["old_password"]):
                account_event(request, user, "A wrong password was tried, to change it")
                raise InputError("The current password is wrong.")
            tried.delete()
            accounts.save_password(form.given_to(user))
            update_session_auth_hash(request, user)
            account_event(request, user, "Changed their password")
            messages.success(request, "Your password is changed, and your other sessions are over.")
            return guarding.marked(redirect("account"), user)
    memberships = user.memberships.select_related("lab").order_by("lab__name")
    return _page(request, "account", form, headers, memberships=memberships)


urls = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", sign_out, name="sign-out"),
    path("sign-up/", sign_up, name="sign-up"),
    path("reset/", reset, name="reset"),
    path("account/", account, name="account"),
]
