"""A corpus's actors and what each has consented to."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis import erasing
from corpus.models import Actor, Consent, Corpus
from frontend.lookup import found


class ConsentForm(forms.Form):
    actors = forms.ModelMultipleChoiceField(
        Actor.objects.none(), error_messages={"required": "Tick the actors that this is for."}
    )
    consent = forms.TypedChoiceField(
        label="Consent of the ticked actors",
        choices=[("", "Choose a level"), *Consent.choices],
        coerce=int,
    )


def actors(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = ConsentForm(request.POST or None)
    form.fields["actors"].queryset = corpus.actors.all()  # type: ignore[attr-defined]
    if form.is_valid():
        erasing.record_consent(form.cleaned_data["actors"], form.cleaned_data["consent"])
        messages.success(request, "Their consent is recorded.")
        return redirect("actors", pk)
    listed = corpus.actors.annotate(size=Count("recordings")).order_by("name")
    return render(
        request, "console/actors.html", {"corpus": corpus, "actors": listed, "form": form}
    )


urls = [path("corpora/<int:pk>/actors/", actors, name="actors")]
