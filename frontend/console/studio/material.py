"""Starting a corpus, and setting up its actors, emotions, actions, scenarios and music."""

from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from corpus.importing.staging import corpus_named, find_corpus
from corpus.models import Action, Corpus, Emotion, Scenario
from corpus.models.studio import Music
from corpus.studio import material, music
from frontend.console.studio.pages import MAX_SECONDS, choose_from, page, posted
from frontend.console.uploading import UploadForm
from frontend.delivery import send
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs import files
from labs.access import labs_of
from labs.errors import InputError
from labs.models import Lab

# A term's model, and what its text is called.
TERMS: dict[str, tuple[type[material.AnyTerm], str]] = {
    "emotion": (Emotion, "Definition"),
    "action": (Action, "Instruction"),
    "scenario": (Scenario, "Story"),
}


class CorpusForm(forms.Form):
    name = forms.CharField(max_length=100)
    lab = forms.ModelChoiceField(Lab.objects.none(), empty_label=None)
    starter = forms.BooleanField(
        label="Begin with the starter set",
        required=False,
        help_text="The eight emotions and seven daily actions of the Emilya database, with "
        "definitions, instructions and 30 scenarios that you can change.",
    )


class ActorsForm(forms.Form):
    names = forms.CharField(
        max_length=50 * material.MAX_ACTORS_AT_ONCE,
        widget=forms.Textarea({"rows": 8}),
        help_text="One on each line, spelt as your files or label sheets will spell them. "
        "Names stay inside the lab.",
    )


class TermForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Clips carry it as their label.")
    emotion = forms.ModelChoiceField(Emotion.objects.none())
    text = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="The prompter shows it to the actor.",
    )

    def __init__(self, request: HttpRequest, corpus: Corpus, field: str, **initial: Any) -> None:
        super().__init__(posted(request), initial=initial)
        self.fields["text"].label = TERMS[field][1]
        choose_from(self, "emotion", corpus.emotions.all())
        if field != "scenario":
            del self.fields["emotion"]


class MusicForm(UploadForm):
    emotion = forms.ModelChoiceField(
        Emotion.objects.none(), help_text="The label that is shown while these pieces play."
    )


class PieceForm(forms.ModelForm[Music]):
    start = forms.FloatField(
        label="Play from",
        min_value=0,
        max_value=MAX_SECONDS,
        help_text="Seconds into the piece. It repeats from here.",
    )

    class Meta:
        model = Music
        fields = ["emotion", "start"]

    def clean_start(self) -> float:
        start: float = self.cleaned_data["start"]
        if start > max(0, self.instance.duration - 1):
            raise forms.ValidationError(f"The piece lasts {self.instance.duration:.0f} s.")
        return start


def new_corpus(request: HttpRequest) -> HttpResponse:
    labs = labs_of(user_of(request))
    if not labs:
        raise PermissionDenied
    form = CorpusForm(posted(request), initial={"lab": labs[0]})
    choose_from(form, "lab", labs)
    if len(labs) == 1:
        form.fields["lab"].widget = forms.HiddenInput()
    if form.is_valid():
        with explaining(form):
            lab, name = form.cleaned_data["lab"], form.cleaned_data["name"]
            if find_corpus(lab, name):
                raise InputError("Your lab has a corpus of that name already.")
            corpus = corpus_named(lab, name)
            if form.cleaned_data["starter"]:
                material.add_starter_set(corpus)
            return redirect("studio", corpus.pk)
    return render(request, "console/studio/corpus_new.html", {"form": form})


def material_page(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    return page(
        request,
        corpus,
        "material",
        emotions=corpus.emotions.prefetch_related("scenarios"),
        loose=corpus.scenarios.filter(emotion=None),
        actions=corpus.actions.select_related("instruction"),
        music=corpus.music.select_related("emotion"),
    )


@require_POST
def starter_set(request: HttpRequest, pk: int) -> HttpResponse:
    material.add_starter_set(found(request, Corpus, pk))
    messages.success(request, "The starter set is added. Your own texts are as they were.")
    return redirect("material", pk)


def new_actors(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = ActorsForm(posted(request))
    if form.is_valid():
        with explaining(form):
            added = material.add_actors(corpus, form.cleaned_data["names"].splitlines())
            messages.success(request, f"Added {added} new actor{pluralize(added)}.")
            return redirect("studio", pk)
    return page(request, corpus, "form", form=form, title="Add actors", button="Add")


def new_term(request: HttpRequest, pk: int, field: str) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = TermForm(request, corpus, field, emotion=request.GET.get("emotion"))
    if form.is_valid():
        with explaining(form):
            material.add_term(corpus, field, **form.cleaned_data)
            return redirect("material", pk)
    return page(request, corpus, "form", form=form, title=f"New {field}", button="Add")


def edit_term(request: HttpRequest, pk: int, field: str) -> HttpResponse:
    term: Any = found(request, TERMS[field][0], pk)
    if "remove" in request.POST:
        material.remove_term(term)
        return redirect("material", term.corpus_id)
    emotion = getattr(term, "emotion_id", None)
    form = TermForm(request, term.corpus, field, text=material.text_of(term), emotion=emotion)
    del form.fields["name"]
    if form.is_valid():
        material.describe(term, **form.cleaned_data)
        return redirect("material", term.corpus_id)
    title = f"{field.capitalize()}: {term}"
    return page(request, term.corpus, "form", form=form, title=title, remove=f"this {field}")


def uploaded(folder: str) -> list[Path]:
    return sorted(each for each in files.path(folder).rglob("*") if each.is_file())


def new_music(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = MusicForm(posted(request))
    choose_from(form, "emotion", corpus.emotions.all())
    if form.is_valid():
        with explaining(form):
            folder = form.folder(request)
            try:
                music.add_music(corpus, form.cleaned_data["emotion"], uploaded(folder))
            finally:
                files.remove(folder)
            return redirect("material", pk)
    accept = ".mp3,.wav,.flac,.ogg,.oga,.opus,.m4a"
    return page(
        request, corpus, "form", form=form, title="Add music", button="Upload", accept=accept
    )


def edit_piece(request: HttpRequest, pk: int) -> HttpResponse:
    piece = found(request, Music, pk)
    if "remove" in request.POST:
        music.remove_music(piece)
        return redirect("material", piece.corpus_id)
    form = PieceForm(posted(request), instance=piece)
    choose_from(form, "emotion", piece.corpus.emotions.all())
    if form.is_valid():
        form.save()
        return redirect("material", piece.corpus_id)
    return page(
        request,
        piece.corpus,
        "piece",
        form=form,
        piece=piece,
        title=piece.name,
        remove="this piece",
    )


def sound(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send(request, found(request, Music, pk).file)


urls = [
    path("corpora/new/", new_corpus, name="new-corpus"),
    path("corpora/<int:pk>/studio/material/", material_page, name="material"),
    path("corpora/<int:pk>/studio/starter-set/", starter_set, name="starter-set"),
    path("corpora/<int:pk>/studio/actors/new/", new_actors, name="new-actors"),
    path("corpora/<int:pk>/studio/music/new/", new_music, name="new-music"),
    path("music/<int:pk>/", edit_piece, name="piece"),
    path("music/<int:pk>/sound", sound, name="piece-sound"),
    *(
        path(f"corpora/<int:pk>/studio/{field}s/new/", new_term, {"field": field}, f"new-{field}")
        for field in TERMS
    ),
    *(path(f"{field}s/<int:pk>/", edit_term, {"field": field}, f"edit-{field}") for field in TERMS),
]
