"""The lab's styles, the editor with its live preview, and a corpus's props."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from corpus.models import Action, Corpus, Segment
from frontend.forms import explaining
from frontend.lookup import found
from frontend.middleware import MAX_ID
from labs.errors import InputError
from studies.avatar.style import BODIES, CAMERAS, DISPLAYS, LIMITS, PROPS, Style
from studies.models import SavedStyle
from studies.stimuli import styles


def _number(name: str, label: str, help_text: str = "", step: float | str = "any") -> forms.Field:
    least, most, _ = LIMITS[name]
    kind = forms.FloatField if step == "any" else forms.IntegerField
    return kind(
        label=label,
        min_value=least,  # type: ignore[arg-type]
        max_value=most,
        help_text=help_text,
        widget=forms.NumberInput({"step": step}),
    )


class SettingsForm(forms.Form):
    display = forms.ChoiceField(choices=list(DISPLAYS.items()))
    body = forms.ChoiceField(choices=list(BODIES.items()))
    camera = forms.ChoiceField(choices=list(CAMERAS.items()))
    angle = _number("angle", "Angle (°)", "To its right.")
    elevation = _number("elevation", "Elevation (m)", "Above the floor.")
    distance = _number("distance", "Distance (m)", "Perspective only.")
    width = _number("width", "Width (px)", step=2)
    height = _number("height", "Height (px)", step=2)
    rate = _number("rate", "Rate (fps)", step=1)
    props = forms.BooleanField(label="Show each action's prop", required=False)

    def style(self) -> Style:
        return Style(**{name: self.cleaned_data[name] for name in SettingsForm.base_fields})


class StyleForm(SettingsForm):
    name = forms.CharField(max_length=100)


class PreviewForm(SettingsForm):
    action = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)
    at = forms.FloatField(min_value=0, max_value=1)


class PropsForm(forms.Form):
    def __init__(self, actions: list[Action], data: Any) -> None:
        super().__init__(data)
        for action in actions:
            self.fields[f"prop-{action.pk}"] = forms.ChoiceField(
                label=action.name,
                choices=[("", "None"), *PROPS.items()],
                initial=action.prop,
                required=False,
            )


def _actions(corpus: Corpus) -> list[Action | None]:
    """Those that have a clip to show. None stands for clips without an action."""
    used = set(Segment.objects.clips(corpus).values_list("action", flat=True).distinct())
    named = [action for action in corpus.actions.all() if action.pk in used]
    return [*named, None] if None in used else [*named]


def _in_words(style: Style) -> dict[str, Any]:
    words = {"display": DISPLAYS, "body": BODIES, "camera": CAMERAS}
    return {k: words[k][v] if k in words else v for k, v in asdict(style).items()}


def style_list(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    actions = list(corpus.actions.all())
    form = PropsForm(actions, request.POST or None)
    if form.is_valid():
        for action in actions:
            if (name := f"prop-{action.pk}") in request.POST:
                action.prop = form.cleaned_data[name]
        Action.objects.bulk_update(actions, ["prop"])
        messages.success(request, "The props are saved. Stimuli rendered before stay as they are.")
        return redirect("styles", pk)
    rows = [(each, _in_words(each.style)) for each in corpus.lab.styles.all()]
    context = {"corpus": corpus, "tab": "stimuli", "form": form, "standard": styles.STANDARD}
    context["styles"] = [(None, _in_words(Style())), *rows]
    return render(request, "console/stimuli/styles.html", context)


def _edit(request: HttpRequest, corpus: Corpus, saved: SavedStyle) -> HttpResponse:
    form = StyleForm(request.POST or None, initial={"name": saved.name, **asdict(saved.style)})
    if form.is_valid():
        with explaining(form):
            target = SavedStyle(lab=saved.lab) if "copy" in request.POST else saved
            styles.save_style(target, form.cleaned_data["name"], form.style())
            messages.success(request, f"The style “{target}” is saved.")
            return redirect("styles", corpus.pk)
    context = {"corpus": corpus, "tab": "stimuli", "saved": saved, "form": form}
    return render(request, "console/stimuli/style.html", {**context, "actions": _actions(corpus)})


def new_style(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    return _edit(request, corpus, SavedStyle(lab=corpus.lab))


def style_page(request: HttpRequest, pk: int) -> HttpResponse:
    """A style belongs to the lab; `?corpus=` says whose clips show it."""
    saved = found(request, SavedStyle, pk)
    corpora = {str(corpus.pk): corpus for corpus in saved.lab.corpora.all()}
    corpus = corpora.get(request.GET.get("corpus") or next(iter(corpora), ""))
    if corpus is None:
        raise Http404
    if "delete" in request.POST:
        saved.delete()
        messages.success(request, f"The style “{saved}” is deleted. Its stimuli are kept.")
        return redirect("styles", corpus.pk)
    return _edit(request, corpus, saved)


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = found(request, Corpus, pk)
    form = PreviewForm({**asdict(Style()), "at": 0.5, **request.GET.dict()})
    for name, errors in form.errors.items():
        raise InputError(f"{form[name].label}: {errors[0]}")
    actions = {action.pk if action else 0: action for action in _actions(corpus)}
    chosen = form.cleaned_data["action"]
    chosen = next(iter(actions), None) if chosen is None else chosen
    if chosen not in actions:
        raise InputError("There is no clip with motion to show.")
    still = styles.preview(corpus, actions[chosen], form.style(), form.cleaned_data["at"])
    headers = {
        "Cache-Control": "no-store",
        "Clip-Seconds": f"{still.seconds:.3f}",
        "Clip-Camera": CAMERAS[still.staging.camera],
    }
    return HttpResponse(still.png, "image/png", headers=headers)


urls = [
    path("corpora/<int:pk>/styles/", style_list, name="styles"),
    path("corpora/<int:pk>/styles/new/", new_style, name="new-style"),
    path("corpora/<int:pk>/styles/preview.png", preview, name="style-preview"),
    path("styles/<int:pk>/", style_page, name="style"),
]
