"""Deleting a study or a corpus, once its name has been typed."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis import deleting
from corpus.models import Corpus
from frontend.audit import trail
from frontend.forms import explaining
from frontend.lookup import found, user_of
from studies.models import Study


class DeleteForm(forms.Form):
    with_releases = forms.BooleanField(label="Its releases go too, although others may cite them")
    name = forms.CharField(
        label="Type its name to confirm",
        max_length=300,
        widget=forms.TextInput({"autocomplete": "off"}),
    )


def _delete(request: HttpRequest, thing: Study | Corpus, listing: str) -> HttpResponse:
    user, kind = user_of(request), thing._meta.model_name
    losses, form = deleting.losses(thing, user), DeleteForm(request.POST or None)
    if not losses.releases:
        del form.fields["with_releases"]
    if form.is_valid():
        with explaining(form):
            job = deleting.delete(thing, user, **form.cleaned_data)
            gone = "; ".join(f"{name}: {count:,}" for name, count in losses.counts.items())
            trail.say(f"Deleted {kind} “{thing}”" + (gone and f" ({gone})"))
            state = "being deleted, which takes a while" if job else "deleted"
            messages.success(request, f"The {kind} “{thing}” is {state}.")
            return redirect("jobs" if job else listing)
    context = {"thing": thing, "kind": kind, "losses": losses, "form": form}
    return render(request, "console/delete.html", context)


def delete_study(request: HttpRequest, pk: int) -> HttpResponse:
    return _delete(request, found(request, Study, pk), "studies")


def delete_corpus(request: HttpRequest, pk: int) -> HttpResponse:
    return _delete(request, found(request, Corpus, pk), "corpora")


urls = [
    path("studies/<int:pk>/delete/", delete_study, name="delete-study"),
    path("corpora/<int:pk>/delete/", delete_corpus, name="delete-corpus"),
]
