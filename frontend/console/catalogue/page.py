"""Each feature's definition, its value and cue in one clip, and the corpus's tables."""

import math
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from analysis import vectors
from analysis.features.sets import SETS, Feature, FeatureSet
from corpus.models import Corpus, Segment
from frontend.console.jobs import jobs_of
from frontend.downloads import table_file
from frontend.lookup import found
from labs.models import Job

PAGE_SIZE = 30
MOST_CLIPS = 200  # in the menu; a search finds the others
MOST_WORDS = 20
_SEARCHED = "recording__source_name", "recording__actor__name", "emotion__name", "action__name"


def _set(request: HttpRequest) -> FeatureSet:
    name = request.GET.get("set", vectors.FEATURES.name)
    if name not in SETS:
        raise Http404
    return SETS[name]


def _words(text: str) -> list[str]:
    return text.lower().split()[:MOST_WORDS]


def _matching(features: FeatureSet, words: list[str]) -> list[Feature]:
    def text(f: Feature) -> str:
        return " ".join((f.name, f.definition, f.unit, f.level, f.body, f.direction, f.aspect))

    return [f for f in features.features if all(word in text(f).lower() for word in words)]


def _menu(clips: QuerySet[Segment], words: list[str]) -> list[Segment]:
    for word in words:
        either = [(f"{field}__icontains", word) for field in _SEARCHED]
        clips = clips.filter(Q(*either, _connector=Q.OR))
    # Sorting every clip's whole row would take several times as long.
    first = clips.order_by("recording__source_name", "start")[: MOST_CLIPS + 1]
    ids = list(first.values_list("pk", flat=True))
    rows = Segment.objects.with_labels().in_bulk(ids)
    return [rows[pk] for pk in ids if pk in rows]


def _clips(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    clips, words = Segment.objects.clips(corpus).with_labels(), _words(request.GET.get("find", ""))
    menu, asked = _menu(clips, words), request.GET.get("clip", "")
    # A new search plots its first match, whatever the old menu showed.
    searched = words and menu and words != _words(request.GET.get("found", ""))
    if searched or not asked:
        clip = menu[0] if menu else clips.first()
    elif asked.isdecimal() and len(asked) < 18:
        clip = get_object_or_404(clips, pk=asked)
    else:
        raise Http404
    shown = menu[:MOST_CLIPS]
    return {
        "clip": clip,
        "menu": [clip, *shown] if clip and clip not in shown else shown,
        "more_clips": len(menu) > MOST_CLIPS,
        "no_such_clip": bool(words and not menu),
    }


def _values(features: FeatureSet, clip: Segment | None) -> dict[str, str]:
    if clip is None:
        return {}
    row = vectors.feature_table([clip.pk], lambda *_: None, features.name)[0]
    named = zip(features.names, row, strict=True)
    return {name: f"{value:.4g}" for name, value in named if not math.isnan(value)}


def catalogue(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    from frontend.console.catalogue.plot import plot

    features = _set(request)
    if request.method == "POST":
        vectors.start_computing(corpus, features.name)
        return redirect(request.get_full_path())
    words = _words(request.GET.get("q", ""))
    matches = {name: _matching(each, words) for name, each in SETS.items()}
    page = Paginator(matches[features.name], PAGE_SIZE).get_page(request.GET.get("page"))
    asked = (each for each in features.features if each.name == request.GET.get("feature"))
    chosen = next(asked, page[0] if page else None)
    clips = _clips(request, corpus)
    clip, values = clips["clip"], _values(features, clips["clip"])
    own = Q(params__feature_set=features.name)
    if features is vectors.FEATURES:  # an import's job names no set
        own |= ~Q(params__has_key="feature_set")
    job = jobs_of(request).filter(own, kind="features", params__corpus=pk).first()
    lacking = vectors.lacking(pk, features.name).count()
    context = {
        "corpus": corpus,
        "set": features,
        "sets": [(each, len(matches[name])) for name, each in SETS.items()],
        "page": page,
        "rows": [(feature, values.get(feature.name)) for feature in page],
        "chosen": chosen,
        "value": chosen and values.get(chosen.name),
        "plot": chosen and clip and plot(chosen, clip.motion()),
        "lacking": lacking,
        "job": job if job and lacking and job.state != Job.State.DONE else None,
    }
    return render(request, "console/catalogue/catalogue.html", context | clips)


def table(request: HttpRequest, pk: int) -> HttpResponseBase:
    from analysis.vector_table import vector_table

    corpus, features = found(request, Corpus, pk), _set(request)
    name = features.name
    if vectors.lacking(pk, name).exists():
        messages.warning(request, "Some clips lack these features. Compute them, then download.")
        return redirect(reverse("catalogue", args=[pk], query={"set": name}))
    rows = vector_table(Segment.objects.clips(corpus), features)
    return table_file(request, f"features-{name}-v{features.version}.csv", rows)


urls = [
    path("corpora/<int:pk>/features/", catalogue, name="catalogue"),
    path("corpora/<int:pk>/features.csv", table, name="feature-table"),
]
