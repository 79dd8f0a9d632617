"""Starting a corpus's classifier analyses, and finding their reports."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.classifying import analysing
from analysis.models.classifiers import Analysis
from analysis.reports.learning import ANALYSES
from corpus.models import Corpus, Segment
from frontend.console.jobs import jobs_of
from frontend.console.learning.forms import OptionsForm
from frontend.forms import explaining
from frontend.lookup import found

PAGE_SIZE = 20


def _described(analysis: Analysis) -> str:
    """The options that set it apart from a plain run of its kind."""
    usual = {**ANALYSES[analysis.kind].defaults, "labels": "intended", "method": None}
    words = []
    for key, value in sorted(analysis.options.items()):
        if value != usual.get(key) and key != "study":
            text = ", ".join(value) if isinstance(value, list | dict) else value
            words.append(key if value is True else f"{key.replace('_', ' ')}: {text}")
    return " · ".join(words)


def analyses(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    listed = corpus.analyses.select_related("run").defer("run__report")
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    jobs = jobs_of(request).in_bulk([each.job_id for each in page if not each.run_id])
    context = {
        "corpus": corpus,
        "kinds": ANALYSES,
        "page": page,
        "rows": [(a, ANALYSES[a.kind].title, _described(a), jobs.get(a.job_id)) for a in page],
        "classifiers": corpus.classifiers.select_related("run").defer("run__report"),
        "labelled": Segment.objects.clips(corpus).exclude(emotion=None).exists(),
    }
    return render(request, "console/learning/analyses.html", context)


def new_analysis(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, kind = found(request, Corpus, pk), request.GET.get("analysis", "recognition")
    if kind not in ANALYSES:
        raise Http404
    form = OptionsForm(corpus, kind, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with explaining(form):
            return redirect("analysis", analysing.start(corpus, kind, **form.options()).pk)
    context = {"corpus": corpus, "tab": "analyses", "kind": ANALYSES[kind], "form": form}
    return render(request, "console/learning/new.html", context)


def analysis_page(request: HttpRequest, pk: int) -> HttpResponse:
    analysis = found(request, Analysis, pk)
    if classifier := analysis.corpus.classifiers.filter(run=analysis.run_id or 0).first():
        return redirect("classifier", classifier.pk)
    if analysis.run_id:
        return redirect("run", analysis.run_id)
    context = {
        "corpus": analysis.corpus,
        "tab": "analyses",
        "kind": ANALYSES[analysis.kind],
        "job": jobs_of(request).filter(pk=analysis.job_id or 0).first(),
    }
    return render(request, "console/learning/waiting.html", context)


@require_POST
def delete_analysis(request: HttpRequest, pk: int) -> HttpResponse:
    analysis = found(request, Analysis, pk)
    analysing.remove(analysis)
    return redirect("analyses", analysis.corpus_id)


urls = [
    path("corpora/<int:pk>/analyses/", analyses, name="analyses"),
    path("corpora/<int:pk>/analyses/new/", new_analysis, name="new-analysis"),
    path("analyses/<int:pk>/", analysis_page, name="analysis"),
    path("analyses/<int:pk>/delete/", delete_analysis, name="delete-analysis"),
]
