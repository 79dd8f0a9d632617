"""The Recording tab's front page, and run sheets."""

import secrets
from typing import Any

from django import forms
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from corpus.models import Action, Actor, Consent, Corpus, Emotion
from corpus.models.studio import Music, RunSheet
from corpus.studio import sheets
from corpus.studio.sheets import MusicPlan, ScenarioPlan
from frontend.console.studio.pages import choose_from, page, posted
from frontend.downloads import csv_file
from frontend.forms import explaining
from frontend.lookup import found


class Ticks(forms.ModelMultipleChoiceField[Any]):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, row: Any) -> str:
        return f"{row.name} ({row.emotion})" if isinstance(row, Music) else str(row.name)


def _count(label: str, initial: int, least: int, most: int, hint: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, help_text=hint
    )


class SheetsForm(forms.Form):
    actors = Ticks(Actor.objects.none())
    seed = forms.IntegerField(
        min_value=0,
        max_value=10**9,
        initial=lambda: secrets.randbelow(10**6),
        help_text="The same seed, actor and material give the same order.",
    )

    def __init__(self, request: HttpRequest, **offered: QuerySet[Any]) -> None:
        super().__init__(posted(request), initial=offered)
        for field, rows in offered.items():
            choose_from(self, field, rows)
        self.fields["seed"] = self.fields.pop("seed")


class ScenarioSheetsForm(SheetsForm):
    emotions = Ticks(Emotion.objects.none())
    actions = Ticks(
        Action.objects.none(), required=False, help_text="With none, the actor moves freely."
    )
    scenarios = _count(
        "Scenarios for each emotion",
        ScenarioPlan.scenarios,
        1,
        50,
        "If an emotion has more, one is kept as a spare for a story that the actor cannot imagine.",
    )
    repetitions = _count("Repetitions of each action", ScenarioPlan.repetitions, 1, 50)
    sequences = _count(
        "Continuous sequences for each emotion",
        ScenarioPlan.sequences,
        0,
        50,
        "That many scenarios end with every action once, in one go.",
    )


class MusicSheetsForm(SheetsForm):
    pieces = Ticks(Music.objects.none())
    rounds = _count("Times that each piece is played", MusicPlan.rounds, 1, 50)
    shortest = _count("Shortest cue, in seconds", MusicPlan.shortest, 1, 3600)
    longest = _count("Longest cue, in seconds", MusicPlan.longest, 1, 3600)
    fade = _count("Fade, in seconds", MusicPlan.fade, 0, 30, "It is left out of the clips.")
    same_order = forms.BooleanField(
        label="Give every actor the same script", required=False, initial=MusicPlan.same_order
    )


def _cast(corpus: Corpus) -> QuerySet[Actor]:
    return corpus.actors.exclude(name="").exclude(consent=Consent.WITHDRAWN)


def _pieces(corpus: Corpus) -> QuerySet[Music]:
    return corpus.music.exclude(emotion=None).select_related("emotion")


def studio(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    listed = corpus.run_sheets.select_related("actor").defer("steps")
    listed = listed.annotate(sessions=Count("logs")).order_by("actor__name", "pk")
    counts = {
        "actors": _cast(corpus).count(),
        "emotions": corpus.emotions.count(),
        "scenarios": corpus.scenarios.count(),
        "actions": corpus.actions.count(),
        "music": _pieces(corpus).count(),
    }
    return page(request, corpus, "front", sheets=listed, counts=counts)


def _drawn(corpus: Corpus, made: list[RunSheet]) -> HttpResponse:
    return redirect("run-sheet", made[0].pk) if len(made) == 1 else redirect("studio", corpus.pk)


def new_scenario_sheets(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = ScenarioSheetsForm(
        request, actors=_cast(corpus), emotions=corpus.emotions.all(), actions=corpus.actions.all()
    )
    if form.is_valid():
        with explaining(form):
            data = dict(form.cleaned_data)
            actors, emotions, actions = (
                list(data.pop(k)) for k in ("actors", "emotions", "actions")
            )
            plan = ScenarioPlan(**data)
            return _drawn(
                corpus, sheets.draw_scenario_sheets(corpus, actors, emotions, actions, plan)
            )
    return page(request, corpus, "form", form=form, title="Scenario run sheets", button="Draw up")


def new_music_sheets(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = MusicSheetsForm(request, actors=_cast(corpus), pieces=_pieces(corpus))
    if form.is_valid():
        with explaining(form):
            data = dict(form.cleaned_data)
            actors, pieces = list(data.pop("actors")), list(data.pop("pieces"))
            return _drawn(
                corpus, sheets.draw_music_sheets(corpus, actors, pieces, MusicPlan(**data))
            )
    return page(request, corpus, "form", form=form, title="Music run sheets", button="Draw up")


def sheet_page(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = found(request, RunSheet, pk)
    steps = [
        {**step, "number": number, "block": (step["emotion"], step.get("scenario"))}
        for number, step in enumerate(sheet.steps, 1)
    ]
    return page(
        request,
        sheet.corpus,
        "sheet",
        sheet=sheet,
        steps=steps,
        minutes=sum(step.get("seconds", 0) for step in steps) / 60,
        logs=sheet.logs.annotate(size=Count("cues")).order_by("pk"),
    )


def sheet_csv(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = found(request, RunSheet, pk)
    return csv_file(f"run-sheet-{sheet.actor.code}-{pk}.csv", *sheets.sheet_table(sheet))


@require_POST
def delete_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = found(request, RunSheet, pk)
    sheets.remove_sheet(sheet)
    return redirect("studio", sheet.corpus_id)


urls = [
    path("corpora/<int:pk>/studio/", studio, name="studio"),
    path("corpora/<int:pk>/studio/scenario-sheets/", new_scenario_sheets, name="new-run-sheets"),
    path("corpora/<int:pk>/studio/music-sheets/", new_music_sheets, name="new-music-sheets"),
    path("run-sheets/<int:pk>/", sheet_page, name="run-sheet"),
    path("run-sheets/<int:pk>/steps.csv", sheet_csv, name="run-sheet-csv"),
    path("run-sheets/<int:pk>/delete/", delete_sheet, name="delete-run-sheet"),
]
