"""Signing in, joining a lab, and one's own password and tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from frontend.lookup import user_of
from labs import accounts, tokens
from labs.models import User

CAME_BY_LINK = "came_by_link"


class JoinForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("email",)

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)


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
    user, context = user_of(request), dict[str, Any]()
    token_form = TokenForm(request.POST if "name" in request.POST else None)
    # A sign-in link is how someone who has lost their password gets back in.
    password_class = SetPasswordForm if request.session.get(CAME_BY_LINK) else PasswordChangeForm
    password_form = password_class(user, request.POST if "new_password1" in request.POST else None)
    for field in password_form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    if token_form.is_valid():
        context["secret"] = tokens.create_token(user, token_form.cleaned_data["name"])
        token_form = TokenForm()
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, "Your password is changed.")
        return redirect("account")
    context |= {"token_form": token_form, "password_form": password_form}
    context["tokens"] = user.tokens.order_by("-pk")
    return render(request, "console/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request).tokens.filter(pk=pk).delete()
    return redirect("account")


urls = [
    path("sign-in/", LoginView.as_view(template_name="console/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>/", follow_link, name="link"),
    path("account/", account, name="account"),
    path("account/tokens/<int:pk>/revoke/", revoke_token, name="revoke-token"),
]
