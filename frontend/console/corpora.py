"""The list of corpora, and a corpus's overview."""

from django.db.models import Count, F, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from corpus.models import Consent, Corpus, Segment
from frontend.lookup import found, user_of
from labs.access import visible


def corpus_list(request: HttpRequest) -> HttpResponse:
    corpora = visible(Corpus, user_of(request)).select_related("lab")
    corpora = corpora.annotate(size=Count("recordings")).order_by("name")
    return render(request, "console/corpora.html", {"corpora": corpora})


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    clips = Segment.objects.clips(corpus, videos=True)
    totals = clips.aggregate(
        clips=Count("pk"),
        minutes=Sum((F("stop") - F("start")) / F("recording__rate") / 60),
        actors=Count("recording__actor", distinct=True, filter=~Q(recording__actor__name="")),
    )
    context = {
        "corpus": corpus,
        "totals": totals,
        "labels": {
            label: clips.values_list(label, f"{label}__name")
            .annotate(Count("pk"))
            .order_by(f"{label}__name")
            for label in ("emotion", "action")
        },
        "unrecorded": corpus.actors.filter(consent=Consent.UNRECORDED).count(),
        "imports": corpus.imports.defer("sheet").annotate(size=Count("files")).order_by("-pk"),
    }
    return render(request, "console/corpus.html", context)


urls = [
    path("corpora/", corpus_list, name="corpora"),
    path("corpora/<int:pk>/", overview, name="corpus"),
]
