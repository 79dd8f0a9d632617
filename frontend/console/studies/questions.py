"""Adding, editing and ordering the questions on each clip and about the rater."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from frontend.forms import explaining
from frontend.lookup import found
from frontend.settings_form import SettingsForm
from labs.errors import InputError
from studies import designing
from studies.models import Study
from studies.questions import TYPES
from studies.questions.base import Listed

LISTS = {"questions": "On each clip", "demographics": "About the rater, asked once"}
ORDER = ("prompt", "help", "options", "low", "high", "other", "dont_know", "required", "key")


def _chosen(request: HttpRequest, study: Study) -> tuple[str, list[dict[str, Any]], int | None]:
    """The list that the address names, a copy of it, and the place of the question, if any."""
    name = request.GET.get("list", "questions")
    if name not in LISTS:
        raise Http404
    listed = list(study.design[name])
    keys, key = [question["key"] for question in listed], request.GET.get("key")
    if key is not None and key not in keys:
        raise InputError("That question has been renamed or removed meanwhile.")
    return name, listed, None if key is None else keys.index(key)


def question_list(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    name, listed, place = _chosen(request, study)
    if request.method == "POST" and place is not None:
        question, changes = listed.pop(place), dict[str, Any]({name: listed})
        if "remove" not in request.POST:
            listed.insert(max(0, place - 1) if "up" in request.POST else place + 1, question)
        elif name == "questions" and not listed:
            raise InputError("A study needs a question. Add another before you remove this one.")
        elif name == "questions" and question["key"] == study.plan.label_key:
            changes["label_key"] = ""
        designing.revise(study, study.plan.changed(**changes))
        return redirect(request.path)
    lists = [(name, title, getattr(study.plan, name)) for name, title in LISTS.items()]
    context = {"study": study, "lists": lists, "types": {k: t.NAME for k, t in TYPES.items()}}
    return render(request, "console/studies/questions.html", context)


def edit_question(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    name, listed, place = _chosen(request, study)
    current = {"type": request.GET.get("type", "single")} if place is None else listed[place]
    if current["type"] not in TYPES:
        raise Http404
    kind, form = TYPES[current["type"]], SettingsForm(request.POST or None)
    names = [field for field in ORDER if field in kind.model_fields]
    form.add(kind, names, current)
    was_label = name == "questions" and current.get("key") == study.plan.label_key
    if name == "questions" and issubclass(kind, Listed):
        form.fields["is_label"] = forms.BooleanField(
            label="Its options are emotions: compare the answers with the intended one",
            required=False,
            initial=was_label,
        )
    if form.is_valid():
        with explaining(form):
            question = kind.load(form.values(names))
            at = len(listed) if place is None else place
            listed[at : at + 1] = [question.dump()]
            label = "" if was_label else study.plan.label_key
            label = question.key if form.cleaned_data.get("is_label") else label
            designing.revise(study, study.plan.changed(label_key=label, **{name: listed}))
            return redirect("study-questions", pk)
    context = {"study": study, "form": form, "kind": kind.NAME, "tab": "study-questions"}
    return render(request, "console/studies/question.html", context)


urls = [
    path("studies/<int:pk>/questions/", question_list, name="study-questions"),
    path("studies/<int:pk>/questions/edit/", edit_question, name="study-question"),
]
