"""The lab's side: terms, requests, grants, signatures and the download log."""

from datetime import datetime, time
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from analysis.models import sharing
from analysis.models.sharing import Access, AccessRequest, Download, Grant, Signature
from analysis.sharing import granting
from analysis.sharing.rule import with_standing
from analysis.sharing.terms import set_terms, terms_of
from frontend.catalogue.notices import tell_applicant
from frontend.downloads import csv_file
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.errors import InputError
from studies.models import Study

PER_PAGE = 100
MEANINGS = {
    Access.PRIVATE: "nobody outside the lab sees that the releases exist",
    Access.OPEN: "anyone downloads, with no account",
    Access.AGREEMENT: "anyone who makes an account and signs the agreement",
    Access.APPROVAL: "people sign and state a purpose, and an experimenter decides",
}


class TermsForm(forms.Form):
    access = forms.ChoiceField(
        label="Who may download",
        choices=[(access, f"{access.label}: {meaning}") for access, meaning in MEANINGS.items()],
        widget=forms.RadioSelect,
    )
    agreement = forms.CharField(
        label="Data-use agreement",
        required=False,
        max_length=sharing.MAX_AGREEMENT,
        widget=forms.Textarea({"rows": 14}),
        help_text="Markdown. If you change it, everyone signs again before their next download. "
        "The starter text is no legal advice: check it against your consent forms. "
        "Access by approval can do without one.",
    )
    grant_days = forms.IntegerField(
        label="Days that a new grant lasts",
        required=False,
        min_value=1,
        max_value=sharing.MAX_DAYS,
        help_text="Empty for no end.",
    )
    public_samples = forms.BooleanField(
        label="Show the sample stimuli to everyone",
        required=False,
        help_text="They are actors' data. The description, figures, datasheet and codebook are "
        "public either way.",
    )


class DecisionForm(forms.Form):
    reply = forms.CharField(required=False, max_length=sharing.MAX_PURPOSE)
    decision = forms.ChoiceField(choices=[("approve", "Approve"), ("decline", "Decline")])


class ExpiryForm(forms.Form):
    last_day = forms.DateField(required=False)


def _tab(
    request: HttpRequest,
    study: Study,
    name: str,
    rows: QuerySet[Any, Any] | None,
    **context: object,
) -> HttpResponse:
    if rows is not None:
        context["page"] = Paginator(rows, PER_PAGE).get_page(request.GET.get("page"))
    pending = study.access_requests.filter(outcome=AccessRequest.Outcome.PENDING)
    context |= {"study": study, "tab": "study-releases", "pending": pending.count()}
    return render(request, f"catalogue/sharing/{name}.html", {"terms": terms_of(study)} | context)


def study_terms(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    initial = {name: getattr(terms_of(study), name) for name in TermsForm.base_fields}
    form = TermsForm(request.POST or None, initial=initial)
    if form.is_valid():
        with explaining(form):
            set_terms(study, **form.cleaned_data)
            messages.success(request, "The terms are saved.")
            return redirect("study-sharing", pk)
    releases = study.releases.defer("files")
    licences = (each.about.get("licence", {}) for each in releases if not each.withdrawn)
    free = next((each for each in licences if each.get("url")), None)
    return _tab(request, study, "terms", None, form=form, releases=releases, free_licence=free)


@require_safe
def study_requests(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    rows = study.access_requests.select_related("user", "decided_by")
    undecided_first = F("decided_at").desc(nulls_first=True)
    return _tab(request, study, "requests", rows.order_by(undecided_first, "-pk"))


@require_safe
def study_grants(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    return _tab(request, study, "grants", with_standing(study.grants.select_related("user")))


@require_safe
def study_signatures(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    return _tab(request, study, "signatures", study.signatures.defer("text"))


@require_safe
def signature(request: HttpRequest, pk: int) -> HttpResponse:
    signed = found(request, Signature, pk)
    return _tab(request, signed.study, "signature", None, signature=signed)


@require_safe
def study_downloads(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    log = Download.objects.filter(release__study=study)
    people = log.exclude(email="").aggregate(people=Count("email", distinct=True))
    rows = log.values("first_at", "email", "release__version", "file", "times")
    return _tab(request, study, "downloads", rows, **people)


@require_safe
def study_downloads_csv(request: HttpRequest, pk: int) -> HttpResponse:
    log = Download.objects.filter(release__study=found(request, Study, pk))
    rows = log.values_list("first_at", "email", "release__version", "file", "times")
    return csv_file("downloads.csv", ("first_at", "email", "version", "file", "times"), rows)


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    asked, form = found(request, AccessRequest, pk), DecisionForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Approve or decline, in {sharing.MAX_PURPOSE:,} characters at most.")
    approve = form.cleaned_data["decision"] == "approve"
    granting.decide(asked, user_of(request), approve, form.cleaned_data["reply"])
    tell_applicant(request, asked)
    messages.success(request, f"The request of {asked.name} is {asked.outcome}.")
    return redirect("study-requests", asked.study_id)


@require_POST
def change_grant(request: HttpRequest, pk: int) -> HttpResponse:
    grant, form = found(request, Grant, pk), ExpiryForm(request.POST)
    if "revoke" in request.POST or "restore" in request.POST:
        granting.set_revoked(grant, "revoke" in request.POST)
    elif "last_day" in request.POST and form.is_valid():
        day, zone = form.cleaned_data["last_day"], timezone.get_current_timezone()
        granting.set_expiry(grant, day and datetime.combine(day, time.max, zone))
    else:
        raise InputError("Give the last day as a date, such as 2030-12-31, or none for no end.")
    messages.success(request, f"The grant of {grant.name} is changed.")
    return redirect("study-grants", grant.study_id)
