"""Signing a data-use agreement, and asking for access."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.models import Release
from analysis.models.sharing import MAX_PURPOSE, Sharing, Signature
from analysis.sharing.granting import Standing, apply, standing_of
from frontend.catalogue.notices import tell_lab
from frontend.catalogue.pages import frame_of, of_release
from frontend.forms import explaining
from frontend.lookup import user_of


class ApplicationForm(forms.Form):
    name = forms.CharField(label="Your full name", max_length=200)
    affiliation = forms.CharField(label="Your institution", max_length=200)
    purpose = forms.CharField(
        label="What you will use the data for",
        max_length=MAX_PURPOSE,
        widget=forms.Textarea({"rows": 5}),
    )
    agreed = forms.BooleanField(label="I have read the agreement, and I accept it")
    agreement_sha256 = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def __init__(self, standing: Standing, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not standing.must_ask:
            del self.fields["purpose"]
        if not standing.must_sign:
            del self.fields["agreed"], self.fields["agreement_sha256"]


def _for_current_text(form: ApplicationForm, terms: Sharing) -> None:
    """A tick for an earlier text must not carry over to the one that is now shown."""
    if form.is_bound and form.data.get("agreement_sha256") != terms.agreement_sha256:
        typed = {name: form.data[name] for name in form.data if name != "agreed"}
        form.data = typed | {"agreement_sha256": terms.agreement_sha256}


@of_release
def release_access(request: HttpRequest, release: Release) -> HttpResponse:
    user, context = user_of(request), frame_of(request, release)
    terms = context["terms"]
    standing = standing_of(terms, user)
    signatures = Signature.objects.filter(study=release.study, user=user)
    if not context["allowed"] and (standing.must_sign or standing.must_ask):
        initial = {"agreement_sha256": terms.agreement_sha256}
        if known := standing.grant or standing.request:
            initial |= {"name": known.name, "affiliation": known.affiliation}
        form = context["form"] = ApplicationForm(standing, request.POST or None, initial=initial)
        if form.is_valid():
            with explaining(form):
                given = {key: value for key, value in form.cleaned_data.items() if key != "agreed"}
                if asked := apply(release.study_id, user, **given):
                    tell_lab(request, asked)
                return redirect("release", release.pk)
        _for_current_text(form, terms)
    context |= {"standing": standing, "signatures": signatures}
    return render(request, "catalogue/access.html", context)
