"""One's own tokens for the REST API."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.sharing.rule import releases_for
from frontend.forms import explaining
from frontend.lookup import user_of
from labs.models import Token
from labs.tokens import create_token

LIFETIMES = [(7, "In a week"), (30, "In 30 days"), (365, "In a year"), ("", "Never")]


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)
    scope = forms.ChoiceField(
        label="What it may do",
        choices=Token.Scope.choices,
        required=False,
        initial=Token.Scope.RELEASES,
        help_text="Never more than you may do yourself.",
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=LIFETIMES,
        coerce=int,
        empty_value=None,
        required=False,
        initial=365,
    )

    def clean_scope(self) -> str:
        return str(self.cleaned_data["scope"] or Token.Scope.RELEASES)


@never_cache
def token_page(request: HttpRequest) -> HttpResponse:
    user, secret, release = user_of(request), "", None
    if re.fullmatch("[0-9]{1,9}", pk := request.GET.get("release", "")):  # they came from its page
        release = releases_for(user).filter(pk=pk).first()
    form = TokenForm(request.POST or None, initial={"name": release and release.title[:100]})
    if form.is_valid():
        with explaining(form):
            secret, form = create_token(user, **form.cleaned_data), TokenForm()
    context: dict[str, object] = {"form": form, "secret": secret, "release": release}
    context["tokens"] = user.tokens.order_by("-pk")
    return render(request, "console/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(user_of(request).tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token}” is revoked.")
    return redirect("tokens")


urls = [
    path("account/tokens/", token_page, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="revoke-token"),
]
