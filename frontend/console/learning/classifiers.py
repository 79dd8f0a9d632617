"""A saved model's page, and the labels that it gives."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.classifying import labelling
from analysis.models.classifiers import Classifier, Labelling
from corpus.models import Corpus
from frontend.console.jobs import jobs_of
from frontend.console.uploading import UploadForm
from frontend.downloads import csv_file
from frontend.forms import explaining
from frontend.lookup import found

PAGE_SIZE, LEADING = 100, 3


def classifier_page(request: HttpRequest, pk: int) -> HttpResponse:
    classifier = found(request, Classifier, pk)
    if (chosen := request.POST.get("corpus", "")).isdecimal():
        started = labelling.start(classifier, found(request, Corpus, int(chosen)))
        return redirect("labelling", started.pk)
    form = UploadForm(request.POST or None)
    if form.is_valid():
        with explaining(form):
            return redirect("labelling", labelling.start(classifier, form.folder(request)).pk)
    context = {
        "corpus": classifier.corpus,
        "tab": "analyses",
        "classifier": classifier,
        "objection": labelling.objection(classifier),
        "form": form,
        "corpora": classifier.corpus.lab.corpora.all(),
        "labellings": classifier.labellings.select_related("corpus").defer("answers")[:PAGE_SIZE],
    }
    return render(request, "console/learning/classifier.html", context)


def labelling_page(request: HttpRequest, pk: int) -> HttpResponse:
    done = found(request, Labelling, pk)
    answers = done.answers or []
    page = Paginator(answers, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "corpus": done.classifier.corpus,
        "tab": "analyses",
        "labelling": done,
        "job": jobs_of(request).filter(pk=done.job_id or 0).first(),
        "page": page,
        "rows": [
            (answer, sorted(answer["probabilities"].items(), key=lambda pair: -pair[1])[:LEADING])
            for answer in page
        ],
        "seen": sum(answer.get("seen", False) for answer in answers),
    }
    return render(request, "console/learning/labelling.html", context)


def labelling_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    done = found(request, Labelling, pk)
    if done.answers is None:
        raise Http404
    return csv_file(f"labels-{pk}.csv", *labelling.sheet(done))


urls = [
    path("classifiers/<int:pk>/", classifier_page, name="classifier"),
    path("labellings/<int:pk>/", labelling_page, name="labelling"),
    path("labellings/<int:pk>/labels.csv", labelling_sheet, name="labelling-sheet"),
]
