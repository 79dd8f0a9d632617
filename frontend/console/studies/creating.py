"""The list of studies, and starting one from a template or a file."""

from django import forms
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus.models import Corpus, Segment
from frontend.console.studies.selecting import SelectionForm
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.access import visible
from studies import designing
from studies.design import TEMPLATES, Design, from_template
from studies.design.file import import_design
from studies.languages import LANGUAGES
from studies.models import Role, Study
from studies.selection import Selection


class StudyForm(SelectionForm):
    title = forms.CharField(max_length=200, help_text="Participants see it.")
    template = forms.ChoiceField(choices=[(key, name) for key, (name, _) in TEMPLATES.items()])
    language = forms.ChoiceField(choices=LANGUAGES.items())
    file = forms.FileField(
        label="Or a design file",
        required=False,
        widget=forms.FileInput({"accept": ".json"}),
        help_text="One that was exported from another study. It takes the template's place.",
    )

    def design(self, corpus: Corpus) -> Design:
        data = self.cleaned_data
        if data["file"]:
            design = import_design(data["file"].read())
        else:
            design = from_template(
                data["template"], designing.emotions_of(corpus), data["language"]
            )
        return design.changed(**self.style())


def study_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    size = Count("items__stimulus__segment", filter=Q(items__role=Role.RATING), distinct=True)
    studies = visible(Study, user).select_related("corpus").defer("design").annotate(size=size)
    corpora = visible(Corpus, user).filter(recordings__isnull=False).distinct()
    context = {"studies": studies.order_by("-pk"), "corpora": corpora}
    return render(request, "console/studies/list.html", context)


def new_study(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = StudyForm(request.POST or None, request.FILES or None)
    form.add_selection(corpus, Selection(), "Standard mannequin")
    if form.is_valid():
        with explaining(form):
            title, selection = form.cleaned_data["title"], form.selection(Selection())
            study = designing.create_study(corpus, title, form.design(corpus), selection)
            return redirect("study", study.pk)
    labelled = Segment.objects.clips(corpus, videos=True).exclude(emotion=None).exists()
    context = {"corpus": corpus, "form": form, "labelled": labelled}
    return render(request, "console/studies/new.html", context)


urls = [
    path("studies/", study_list, name="studies"),
    path("corpora/<int:pk>/studies/new/", new_study, name="new-study"),
]
