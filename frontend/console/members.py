"""A lab's members, for its owners."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.audit import trail
from frontend.lookup import found, user_of
from labs import accounts
from labs.access import labs_of
from labs.models import Lab, Membership, Role


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class InviteForm(RoleForm):
    note = forms.CharField(
        label="Whom it is for",
        required=False,
        max_length=100,
        help_text="A reminder for the list of pending invitations. Anyone with the link can join.",
    )


def owned_lab(request: HttpRequest, pk: int) -> Lab:
    return get_object_or_404(labs_of(user_of(request), Role.OWNER), pk=pk)


def members(request: HttpRequest, pk: int) -> HttpResponse:
    lab, secret = owned_lab(request, pk), None
    form = InviteForm(request.POST or None, initial={"role": Role.EXPERIMENTER})
    if form.is_valid():
        secret = accounts.invite(lab, by=user_of(request), **form.cleaned_data)
        trail.say(f"Made an invitation for an {form.cleaned_data['role'].label.lower()}")
        form = InviteForm(initial={"role": form.cleaned_data["role"]})
    context = {
        "lab": lab,
        "form": form,
        "secret": secret,
        "members": lab.memberships.select_related("user").order_by("user__email"),
        "invitations": accounts.invitations(lab).select_related("made_by"),
        "roles": Role.choices,
    }
    return render(request, "console/members.html", context)


@require_POST
def revoke(request: HttpRequest, pk: int, invitation: int) -> HttpResponse:
    link = get_object_or_404(accounts.invitations(owned_lab(request, pk)), pk=invitation)
    trail.say(f"Revoked an invitation for an {link.get_role_display().lower()}")
    link.delete()
    messages.success(request, "The invitation is revoked.")
    return redirect("members", pk)


@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    before = str(lab := owned_lab(request, pk))
    accounts.rename_lab(lab, request.POST.get("name", ""))
    trail.say(f"Renamed lab “{before}” to “{lab}”")
    messages.success(request, "The lab is renamed.")
    return redirect("members", pk)


@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    member, form = found(request, Membership, pk, Role.OWNER), RoleForm(request.POST)
    if "remove" in request.POST:
        accounts.change_role(member, None)
        trail.say(f"Removed {member.user} from the lab")
        messages.success(request, f"{member.user} is no longer a member.")
    elif form.is_valid():
        accounts.change_role(member, form.cleaned_data["role"])
        role = member.get_role_display().lower()
        trail.say(f"Made {member.user} an {role}")
        messages.success(request, f"{member.user} is now an {role}.")
    return (
        redirect("account") if member.user == request.user else redirect("members", member.lab_id)
    )


urls = [
    path("labs/<int:pk>/members/", members, name="members"),
    path("labs/<int:pk>/invitations/<int:invitation>/revoke/", revoke, name="revoke-invitation"),
    path("labs/<int:pk>/rename/", rename, name="rename-lab"),
    path("members/<int:pk>/", change_role, name="change-role"),
]
