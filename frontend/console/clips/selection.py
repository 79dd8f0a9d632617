"""Which of a corpus's clips a page is about."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from corpus.labels.renaming import named
from corpus.models import Consent, Corpus, Segment
from frontend.middleware import MAX_ID

NONE = "none"
ORDER = ("recording__source_name", "recording", "start", "stop")
LABELS = {
    "actor": "recording__actor",
    "emotion": "emotion",
    "action": "action",
    "scenario": "scenario",
}
_WITHDRAWN = Q(recording__actor__consent=Consent.WITHDRAWN)
_STATES = {
    "flagged": ("Flagged", Q(recording__flagged=True)),
    "cut": ("Cut from a take", Q(whole=False)),
    "whole": ("Not cut", Q(whole=True)),
    "video": ("Finished videos", Q(recording__motion_digest="")),
    "withdrawn": ("Of withdrawn actors", _WITHDRAWN),
}


def vocabulary_of(corpus: Corpus) -> dict[str, dict[int, str]]:
    """For each label, its names by their ids."""
    return {field: {row.pk: row.name for row in named(corpus, field)} for field in LABELS}


class FilterForm(forms.Form):
    actor = forms.ChoiceField(required=False)
    emotion = forms.ChoiceField(required=False)
    action = forms.ChoiceField(required=False)
    scenario = forms.ChoiceField(required=False)
    show = forms.ChoiceField(
        required=False, choices=[("", "All"), *((key, state[0]) for key, state in _STATES.items())]
    )
    file = forms.CharField(label="File name", required=False, max_length=500)
    recording = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_ID, widget=forms.HiddenInput
    )

    def __init__(self, corpus: Corpus, query: QueryDict) -> None:
        super().__init__(query, auto_id="filter_%s")
        self._corpus = corpus
        self.vocabulary = vocabulary_of(corpus)
        for field, names in self.vocabulary.items():
            choices = [(str(pk), name or "(not named)") for pk, name in names.items()]
            choices += [] if field == "actor" else [(NONE, "(none)")]
            self.fields[field].choices = [("", "All"), *choices]  # type: ignore[attr-defined]

    @property
    def narrowed(self) -> bool:
        return any(self.data.get(field) for field in self.fields)

    def clips(self) -> QuerySet[Segment]:
        """A filter that cannot be used, such as a label that has gone, matches nothing."""
        if not self.is_valid():
            return Segment.objects.none()
        chosen: dict[str, Any] = self.cleaned_data
        clips = Segment.objects.filter(recording__corpus=self._corpus, current=True)
        if chosen["show"] != "withdrawn":
            clips = clips.exclude(_WITHDRAWN)
        if chosen["show"]:
            clips = clips.filter(_STATES[chosen["show"]][1])
        for field, column in LABELS.items():
            if chosen[field]:
                clips = clips.filter(**{column: None if chosen[field] == NONE else chosen[field]})
        if chosen["recording"] is not None:
            clips = clips.filter(recording=chosen["recording"])
        for word in chosen["file"].replace("\\", "/").split():
            clips = clips.filter(recording__source_name__icontains=word)
        return clips
