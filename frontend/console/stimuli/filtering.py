"""Narrowing a corpus's stimuli, and the clips that a batch takes."""

import hashlib
import json
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from corpus.models import Actor, Consent, Corpus
from labs.errors import InputError
from studies.avatar.style import DISPLAYS, Style
from studies.models import Stimulus
from studies.stimuli.batches import LABELS
from studies.stimuli.styles import STANDARD


def style_token(settings: dict[str, Any]) -> str:
    text = json.dumps(settings, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12] if settings else "uploaded"


def _style_name(settings: dict[str, Any], names: dict[Style, str]) -> str:
    """A saved style's name or, once that has been edited or deleted, how it is not the standard."""
    if not settings:
        return "Uploaded video"
    style, usual = Style(**settings), vars(Style())
    changes = [
        f"{k} {v}".lower() for k, v in vars(style).items() if v != usual[k] and k != "display"
    ]
    return names.get(style) or ", ".join([DISPLAYS[style.display], *changes])


class _ActorField(forms.ModelChoiceField[Actor]):
    """The other tabs know actors by name, and the videos by code."""

    def label_from_instance(self, actor: Actor) -> str:
        return f"{actor.name or 'Not named'} ({actor.code})"


class FilterForm(forms.Form):
    def __init__(self, corpus: Corpus, data: QueryDict) -> None:
        super().__init__(data, auto_id="filter-%s")
        self._all = corpus.stimuli.exclude(kind=Stimulus.Kind.CATCH)
        rows: dict[str, QuerySet[Any]] = {
            "emotion": corpus.emotions.all(),
            "action": corpus.actions.all(),
            "actor": corpus.actors.exclude(consent=Consent.WITHDRAWN),
        }
        for name, choices in rows.items():
            kind = _ActorField if name == "actor" else forms.ModelChoiceField
            self.fields[name] = kind(choices, required=False, empty_label="All")
        used = self._all.exclude(duration=None).values_list("style", flat=True).distinct()
        self._styles = {style_token(settings): settings for settings in used}
        saved = {each.style: each.name for each in corpus.lab.styles.all()} | {Style(): STANDARD}
        self.style_names = {k: _style_name(v, saved) for k, v in self._styles.items()}
        named = sorted(self.style_names.items(), key=lambda pair: pair[1])
        self.fields["style"] = forms.ChoiceField(choices=[("", "All"), *named], required=False)

    def labels(self) -> dict[str, int]:
        # A filter that is dropped in silence would widen what is rendered or deleted.
        if not self.is_valid():
            raise InputError(f"The corpus has no such {next(iter(self.errors))} to filter by.")
        return {name: row.pk for name in LABELS if (row := self.cleaned_data[name])}

    def stimuli(self) -> QuerySet[Stimulus]:
        found = self._all.filter(**{f"segment__{LABELS[k]}": v for k, v in self.labels().items()})
        token = self.cleaned_data["style"]
        return found.filter(style=self._styles[token]) if token else found
