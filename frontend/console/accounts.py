"""Signing in, joining a lab, and one's own password."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from frontend.lookup import user_of
from labs import accounts
from labs.errors import InputError
from labs.models import User

CAME_BY_LINK = "came_by_link"


class JoinForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("email",)

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


@login_not_required
@never_cache
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = accounts.find_link(secret)
    if link.user:
        accounts.spend(link)
        login(request, link.user)
        request.session[CAME_BY_LINK] = True
        return redirect("home")
    member = request.user if isinstance(request.user, User) else None
    form = JoinForm(request.POST or None)
    if request.method == "POST" and (member or form.is_valid()):
        user = member or form.save(commit=False)
        accounts.join(link, user)
        login(request, user)
        return redirect("home")
    return render(request, "console/join.html", {"link": link, "form": None if member else form})


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    # A sign-in link is how someone who has lost their password gets back in.
    password_class = SetPasswordForm if request.session.get(CAME_BY_LINK) else PasswordChangeForm
    password_form = password_class(user, request.POST if "new_password1" in request.POST else None)
    for field in password_form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "console/account.html", {"password_form": password_form})


@login_not_required
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    raise InputError("This server shares no release yet, so it takes no new accounts.")


urls = [
    path("sign-up/", sign_up, name="sign-up"),
    path("sign-in/", LoginView.as_view(template_name="console/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>/", follow_link, name="link"),
    path("account/", account, name="account"),
]
