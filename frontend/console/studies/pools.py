"""Recruiting: pools, their links, invitations and payment files."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.downloads import attachment, csv_file
from frontend.forms import explaining
from frontend.lookup import found
from frontend.settings_form import SettingsForm
from frontend.templating import public_url
from labs.errors import InputError
from studies import designing
from studies.models import Payout, Pool, Study
from studies.recruiters import RECRUITERS, invitations, recruiter_of
from studies.running import payment


class InviteForm(forms.Form):
    count = forms.IntegerField(label="How many", min_value=1, max_value=invitations.MAX_AT_ONCE)


def link_of(request: HttpRequest, pool: Pool) -> str:
    """The address to hand out. Invitations and simulated raters have none."""
    if pool.simulated or pool.recruiter == "invitations":
        return ""
    return public_url(request, "enter", pool.code) + recruiter_of(pool).query()


def recruiting(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    pools = [
        {
            "pool": pool,
            "recruiter": (recruiter := recruiter_of(pool)),
            "settings": [
                (f.title, getattr(recruiter, n)) for n, f in type(recruiter).model_fields.items()
            ],
            "link": link_of(request, pool),
            "due": {kind: payment.due(pool, kind).count() for kind in Payout.Kind.values},
        }
        for pool in study.pools.filter(simulated=False).prefetch_related("payouts")
    ]
    context = {
        "study": study,
        "pools": pools,
        "local_only": not settings.PUBLIC_URL,
        "kept": payment.KEPT_AT_MOST,
        "recruiters": {k: r.NAME for k, r in RECRUITERS.items()},
    }
    return render(request, "console/studies/recruiting.html", context)


def _edit(request: HttpRequest, pool: Pool) -> HttpResponse:
    kind, form = RECRUITERS[pool.recruiter], SettingsForm(request.POST or None)
    if not pool.pk:
        help_text = "It is a column in the data."
        form.fields["name"] = forms.CharField(
            max_length=100, initial=kind.NAME, help_text=help_text
        )
    form.add(kind, list(kind.model_fields), pool.settings)
    if form.is_valid():
        with explaining(form):
            pool.settings = kind.load(form.values(list(kind.model_fields))).dump()
            if pool.pk:
                pool.save(update_fields=["settings"])
            else:
                pool.name = form.cleaned_data["name"]
                designing.add_pool(pool)
            return redirect("study-recruiting", pool.study_id)
    context = {"study": pool.study, "form": form, "kind": kind.NAME, "tab": "study-recruiting"}
    return render(request, "console/studies/pool.html", context)


def new_pool(request: HttpRequest, pk: int) -> HttpResponse:
    study, recruiter = found(request, Study, pk), request.GET.get("recruiter", "open")
    if recruiter not in RECRUITERS:
        raise Http404
    return _edit(request, Pool(study=study, recruiter=recruiter))


def edit_pool(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, found(request, Pool, pk))


@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    pool, step = found(request, Pool, pk), request.POST.get("step", "")
    if step == "remove":
        designing.remove_pool(pool)
    elif step in Payout.Kind.values:
        payment.pay_out(pool, Payout.Kind(step))
        messages.success(request, "The file is ready below. Nobody in it will be listed again.")
    elif step == "invite" and pool.recruiter == "invitations":
        form = InviteForm(request.POST)
        if not form.is_valid():
            raise InputError(f"Make from 1 to {invitations.MAX_AT_ONCE:,} invitations at once.")
        invitations.invite(pool, form.cleaned_data["count"])
    return redirect("study-recruiting", pool.study_id)


def invitations_of(request: HttpRequest, pool: Pool) -> HttpResponse:
    address = f"{public_url(request, 'enter', pool.code)}?{invitations.PARAMETER}="
    used = set(pool.participants.values_list("worker", flat=True))
    codes = pool.invitations.order_by("pk").values_list("code", flat=True)
    return csv_file(
        "invitations.csv", ["link", "used"], ([address + code, code in used] for code in codes)
    )


def invitation_file(request: HttpRequest, pk: int) -> HttpResponse:
    return invitations_of(request, found(request, Pool, pk))


def payout_file(request: HttpRequest, pk: int) -> HttpResponse:
    payout = found(request, Payout, pk)
    return attachment(f"{payout.kind}-{payout.pk}.csv", payment.payout_text(payout))


urls = [
    path("studies/<int:pk>/recruiting/", recruiting, name="study-recruiting"),
    path("studies/<int:pk>/pools/new/", new_pool, name="new-pool"),
    path("pools/<int:pk>/", edit_pool, name="pool"),
    path("pools/<int:pk>/steer/", steer, name="steer-pool"),
    path("pools/<int:pk>/invitations.csv", invitation_file, name="invitation-file"),
    path("payouts/<int:pk>/file.csv", payout_file, name="payout-file"),
]
