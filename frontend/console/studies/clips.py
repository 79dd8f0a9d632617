"""A study's clips: how they are picked, what they look like, and what each is for."""

from django import forms
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from frontend.console.jobs import jobs_of
from frontend.console.studies.selecting import SelectionForm
from frontend.forms import explaining
from frontend.lookup import found
from studies import designing
from studies.models import Role, Study
from studies.selection import Selection

ROLES = {"rating": "Rate", "practice": "Practice", "gold": "Gold", "out": "Leave out"}


class RoleForm(forms.Form):
    segment = forms.IntegerField(min_value=1, max_value=2**62)
    role = forms.ChoiceField(choices=ROLES.items())


def clips(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    selection, form = Selection.load(study.selection), SelectionForm(request.POST or None)
    form.add_selection(study.corpus, selection, "As it is")
    if form.is_valid():
        with explaining(form), transaction.atomic():
            designing.revise(study, study.plan.changed(**form.style()), form.selection(selection))
            study.refresh_from_db()
            designing.prepare(study)  # the corpus may have changed, even where the form has not
            return redirect(request.path)
    labels = [f"stimulus__segment__{name}" for name in ("action", "emotion", "recording__actor")]
    items = study.items.select_related(*labels).order_by("role", *labels, "pk")
    context = {
        "study": study,
        "form": form,
        "job": jobs_of(request).filter(pk=study.job_id or 0).first(),
        "page": Paginator(items, 24).get_page(request.GET.get("page")),
        "roles": ROLES,
        "left_out": [pk for pk, role in selection.roles.items() if role == "out"],
    }
    return render(request, "console/studies/clips.html", context)


@require_POST
def set_role(request: HttpRequest, pk: int) -> HttpResponse:
    study, form = found(request, Study, pk), RoleForm(request.POST)
    selection = Selection.load(study.selection)
    roles: dict[int, str] = dict(selection.roles)
    if "restore" in request.POST:
        roles = {segment: role for segment, role in roles.items() if role != "out"}
    elif form.is_valid():
        roles[form.cleaned_data["segment"]] = form.cleaned_data["role"]
    aside = {segment: role for segment, role in roles.items() if role != Role.RATING}
    designing.revise(study, selection=selection.changed(roles=aside))
    return redirect(reverse("study-clips", args=[pk], query=request.GET))


urls = [
    path("studies/<int:pk>/clips/", clips, name="study-clips"),
    path("studies/<int:pk>/clips/role/", set_role, name="study-clip-role"),
]
