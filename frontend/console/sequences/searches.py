"""The Sequences tab, and a take's timeline."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from analysis.continuous import material, searching
from analysis.models.sequences import Proposal
from corpus.models import Corpus, Recording, Segment
from frontend.console.jobs import jobs_of
from frontend.forms import explaining
from frontend.lookup import found

PAGE_SIZE = 50


class SearchForm(forms.Form):
    order = forms.CharField(
        label="Order of actions",
        required=False,
        max_length=20_000,
        help_text="If all takes follow one script, such as “walk, knock, walk, throw”.",
    )
    count = forms.IntegerField(
        label="Actions in each take",
        required=False,
        min_value=1,
        max_value=searching.MOST_ACTIONS,
        help_text="Leave it empty if it is unknown.",
    )
    adaptation = forms.TypedChoiceField(
        label="Emotion votes",
        coerce=int,
        choices=list(enumerate(searching.ADAPTATIONS)),
        help_text="Beyond M0, each actor's takes must hold a like mix of emotions.",
    )


def _leader(proposal: Proposal) -> str:
    votes = [each["votes"] for each in proposal.segments if any(each.get("votes", ()))]
    totals = [sum(column) for column in zip(*votes, strict=True)]
    return str(proposal.emotions[totals.index(max(totals))]) if votes else ""


def sequences(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    last = corpus.searches.first()
    initial = {**vars(last), "order": ", ".join(last.order)} if last else {}
    form = SearchForm(request.POST or None, initial=initial)
    if form.is_valid():
        with explaining(form):
            searching.start(corpus, **form.cleaned_data)
            return redirect("sequences", pk)
    cut = Segment.objects.filter(recording=OuterRef("recording"), whole=False, current=True)
    listed = searching.proposals(corpus).annotate(cut=Exists(cut)).select_related("recording")
    ordered = listed.defer("lanes").order_by("cut", "recording__source_name")
    page = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
    clips = Count("segments", filter=Q(segments__in=material.labelled(corpus).values("pk")))
    context = {
        "corpus": corpus,
        "form": form,
        "actions": corpus.actions.annotate(clips=clips).filter(clips__gt=0).order_by("name"),
        "raw": material.raw_takes(corpus).count(),
        "search": last,
        "job": last and not last.run_id and jobs_of(request).filter(pk=last.job_id or 0).first(),
        "page": page,
        "rows": [(proposal, _leader(proposal)) for proposal in page],
    }
    return render(request, "console/sequences/searches.html", context)


@require_POST
def hands(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, ticked = found(request, Corpus, pk), request.POST.getlist("either_hand")
    corpus.actions.update(either_hand=Q(name__in=ticked) if ticked else False)
    messages.success(request, "Saved. The next search will use it.")
    return redirect("sequences", pk)


@require_GET
def timeline(request: HttpRequest, pk: int) -> HttpResponse:
    recording = found(request, Recording, pk)
    proposal = get_object_or_404(searching.proposals(recording.corpus), recording=recording)
    context = {
        "corpus": recording.corpus,
        "recording": recording,
        "whole": recording.segments.get(whole=True),
        "proposal": proposal,
        "found": {key: getattr(proposal, key) for key in ("segments", "lanes", "emotions")},
    }
    return render(request, "console/sequences/timeline.html", context)


urls = [
    path("corpora/<int:pk>/sequences/", sequences, name="sequences"),
    path("corpora/<int:pk>/sequences/hands", hands, name="hands"),
    path("recordings/<int:pk>/timeline/", timeline, name="timeline"),
]
