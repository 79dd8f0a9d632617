"""A lab's members, for its owners."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.lookup import found, user_of
from labs import accounts
from labs.access import labs_of
from labs.models import Membership, Role


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


def members(request: HttpRequest, pk: int) -> HttpResponse:
    lab = get_object_or_404(labs_of(user_of(request), Role.OWNER), pk=pk)
    form = RoleForm(request.POST or None, initial={"role": Role.EXPERIMENTER})
    context = {
        "lab": lab,
        "form": form,
        "secret": accounts.invite(lab, form.cleaned_data["role"]) if form.is_valid() else None,
        "members": lab.memberships.select_related("user").order_by("user__email"),
        "roles": Role.choices,
    }
    return render(request, "console/members.html", context)


@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    member, form = found(request, Membership, pk, Role.OWNER), RoleForm(request.POST)
    if "remove" in request.POST:
        accounts.change_role(member, None)
    elif form.is_valid():
        accounts.change_role(member, form.cleaned_data["role"])
    return (
        redirect("account") if member.user == request.user else redirect("members", member.lab_id)
    )


urls = [
    path("labs/<int:pk>/members/", members, name="members"),
    path("members/<int:pk>/", change_role, name="change-role"),
]
