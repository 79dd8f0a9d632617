"""The form that picks a study's clips and their style."""

from dataclasses import asdict
from typing import Any

from django import forms

from corpus.models import Corpus
from frontend.settings_form import SettingsForm
from studies.selection import Selection

FILTERS = ("emotions", "actions", "actors")
SAMPLE = ("per_cell", "most", "seed", "join")


class SelectionForm(SettingsForm):
    def add_selection(self, corpus: Corpus, current: Selection, unchanged: str) -> None:
        """`unchanged` words the choice of no saved style."""
        for name in FILTERS:
            if choices := {row.pk: str(row) for row in getattr(corpus, name).all()}:
                self.fields[name] = forms.TypedMultipleChoiceField(
                    choices=choices.items(), coerce=int, widget=forms.CheckboxSelectMultiple
                )
                self.initial[name] = getattr(current, name) or list(choices)
        self.add(Selection, SAMPLE, current.dump())
        self.fields["style"] = forms.ModelChoiceField(
            corpus.lab.styles.all(),
            required=False,
            empty_label=unchanged,
            help_text="Styles are made on the corpus's Stimuli tab.",
        )

    def selection(self, current: Selection) -> Selection:
        # With every box ticked there is no filter, so clips that lack that label stay in.
        filters: dict[str, list[int]] = {name: [] for name in FILTERS}
        for name in self.fields.keys() & FILTERS:
            ticked = sorted(set(self.cleaned_data[name]))
            filters[name] = ticked if len(ticked) < len(self[name]) else []
        return current.changed(**filters, **self.values(SAMPLE))

    def style(self) -> dict[str, Any]:
        """The change to a design."""
        saved = self.cleaned_data["style"]
        return {"style": asdict(saved.style)} if saved else {}
