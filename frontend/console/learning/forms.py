"""The options of an analysis, as a form. `analysis.classifying.options` checks them."""

from typing import Any

from django import forms
from django.http import QueryDict

from analysis.classifying.options import parse_groups, usual_groups
from analysis.features.sets import SETS
from analysis.learning.methods import METHODS
from analysis.reports.learning import ANALYSES, COMMON, GROUPINGS, LIMITS
from corpus.models import Corpus


def _number(key: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        min_value=LIMITS[key][0], max_value=LIMITS[key][1], help_text=help_text
    )


class OptionsForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="By default, the corpus's and the method's.")
    method = forms.ChoiceField(
        choices=[(name, f"{name}: {method.title}") for name, method in METHODS.items()]
    )
    features = forms.ChoiceField(
        choices=[(name, f"{name} ({len(each.features)})") for name, each in SETS.items()]
    )
    labels = forms.ChoiceField(
        choices=[("intended", "Intended by the actors"), ("perceived", "Perceived by raters")]
    )
    study = forms.TypedChoiceField(coerce=int, empty_value=None, help_text="Whose raters count.")
    actions = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, help_text="Tick none to use all clips."
    )
    action_groups = forms.CharField(
        label="Groups of actions",
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line, such as “arms: knock, throw”.",
    )
    group_by = forms.ChoiceField(
        label="Keep apart",
        choices=[
            ("", "Actors, if they are named"),
            *((g, f"{g.capitalize()}s") for g in GROUPINGS),
        ],
        help_text="A model is scored on those that it never saw.",
    )
    thesis = forms.BooleanField(
        label="Select out of bag, as the thesis does",
        help_text="This also rewards features that tell the actors apart, and takes longer.",
    )
    trees = _number("trees", "In each forest.")
    repeats = _number("repeats", "Shuffles, or seeds where the thesis reruns a forest.")
    seed = _number("seed", "The same seed gives the same result.")

    def __init__(self, corpus: Corpus, kind: str, data: QueryDict | None) -> None:
        analysis = ANALYSES[kind]
        groups = (f"{name}: {', '.join(each)}" for name, each in usual_groups(corpus).items())
        super().__init__(data, initial={**analysis.defaults, "action_groups": "\n".join(groups)})
        self._needs_study = analysis.needs_study
        choices: dict[str, list[tuple[Any, str]]] = {
            "actions": list(corpus.actions.values_list("name", "name")),
            "study": list(corpus.studies.values_list("pk", "title")),
        }
        offered = {*COMMON, *analysis.defaults}
        if len(choices["actions"]) < 2:
            offered -= {"actions", "action_groups"}
        if not choices["study"]:
            offered -= {"labels", "study"}
        if analysis.needs_study:
            offered -= {"labels"}
        self.fields = {key: field for key, field in self.fields.items() if key in offered}
        for key, field in self.fields.items():
            field.required = False
            if key in choices and isinstance(field, forms.ChoiceField):
                field.choices = choices[key]

    def options(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        given["action_groups"] = parse_groups(given.get("action_groups", "").splitlines())
        if not self._needs_study and given.get("labels") != "perceived":
            given["study"] = None
        return given
