"""A design's texts, rules and conditions."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from frontend.forms import explaining
from frontend.lookup import found
from frontend.settings_form import Lines, SettingsForm
from studies import designing
from studies.avatar.style import DISPLAYS
from studies.design import Design
from studies.design.conditions import MOST_LEVELS, NO_CONTEXT
from studies.languages import LANGUAGES
from studies.models import Study
from studies.running.quality import FLAGS

ALLOCATIONS = {
    "balanced": "Least rated first, varied for each rater",
    "blocks": "Fixed blocks",
    "adaptive": "Adaptive: stop once a clip's label is settled",
}
TEXTS = {
    "Wording": ("title", "language", "instructions", "context", "debriefing"),
    "Consent": ("consent", "minimum_age", "withdrawal_days"),
}
RULES = {
    "Allocation": (
        *("allocation", "ratings_per_clip", "first_ratings"),
        *("clips_per_rater", "reservation_minutes"),
    ),
    "Quality": (
        "instructed_checks",
        "catch_clips",
        "repeats",
        "failures_to_exclude",
        "exclude_for",
    ),
    "Cost estimate": ("hourly_pay", "currency", "fee_percent"),
}
CONDITIONS = {
    "Display": ("display", "display_within"),
    "Viewpoint": ("viewpoint", "viewpoint_within"),
    "Context line": ("context", "context_within"),
}
FACTORS = ("display", "viewpoint", "context")
LONGEST_LEVELS = 2000  # characters, in all


class ConditionsForm(forms.Form):
    display = forms.MultipleChoiceField(
        label="Displays to compare",
        choices=DISPLAYS.items(),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    viewpoint = Lines(
        label="Viewpoints to compare",
        max_length=LONGEST_LEVELS,
        required=False,
        help_text=f"Up to {MOST_LEVELS}, one a line, in degrees to the figure's right: "
        "0 is from the front, 90 the side.",
    )
    context = Lines(
        label="Context lines to compare",
        max_length=LONGEST_LEVELS,
        required=False,
        help_text=f"Up to {MOST_LEVELS}, one a line. "
        f"{{action}} stands for the action, and {NO_CONTEXT} for no line.",
    )

    def __init__(self, data: Any, design: Design) -> None:
        super().__init__(data)
        for name in FACTORS:
            choices = [("within", "Within raters: each meets all"), ("between", "Between raters")]
            self.fields[f"{name}_within"] = forms.ChoiceField(label="Varies", choices=choices)
        for factor in design.factors:
            self.initial[factor.name] = factor.levels
            self.initial[f"{factor.name}_within"] = "within" if factor.within else "between"

    def clean(self) -> None:
        for name in FACTORS:
            count = len(self.cleaned_data.get(name, []))
            if count == 1 or count > MOST_LEVELS:
                self.add_error(name, f"Give from 2 to {MOST_LEVELS} to compare, or none.")

    def changes(self) -> dict[str, Any]:
        data = self.cleaned_data
        factors = [
            {"name": name, "levels": data[name], "within": data[f"{name}_within"] == "within"}
            for name in FACTORS
            if data[name]
        ]
        return {"factors": factors}


def _edit(
    request: HttpRequest,
    study: Study,
    form: forms.Form,
    sections: Mapping[str, tuple[str, ...]],
    changes: Callable[[], dict[str, Any]],
    introduction: str = "",
) -> HttpResponse:
    if form.is_valid():
        with explaining(form):
            values = dict(changes())
            title = values.pop("title", "")
            designing.revise(study, study.plan.changed(**values), title=title)
            messages.success(request, "Saved.")
            return redirect(request.path)
    fields = {title: [form[name] for name in names] for title, names in sections.items()}
    context = {"study": study, "form": form, "sections": fields, "introduction": introduction}
    return render(request, "console/studies/settings.html", context)


def settings(request: HttpRequest, pk: int, sections: dict[str, tuple[str, ...]]) -> HttpResponse:
    study, form = found(request, Study, pk), SettingsForm(request.POST or None)
    names = [name for section in sections.values() for name in section]
    if "title" in names:
        names.remove("title")
        form.fields["title"] = forms.CharField(max_length=200, initial=study.title)
    form.add(Design, names, study.design, {**LANGUAGES, **ALLOCATIONS, **FLAGS})
    return _edit(request, study, form, sections, lambda: form.cleaned_data)


def conditions(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    form = ConditionsForm(request.POST or None, study.plan)
    introduction = (
        "Leave these empty to show every clip in one way. Otherwise each clip gets its full number "
        "of ratings in every combination, and no rater sees a clip in two of them."
    )
    return _edit(request, study, form, CONDITIONS, form.changes, introduction)


urls = [
    path("studies/<int:pk>/texts/", settings, {"sections": TEXTS}, name="study-texts"),
    path("studies/<int:pk>/rules/", settings, {"sections": RULES}, name="study-rules"),
    path("studies/<int:pk>/conditions/", conditions, name="study-conditions"),
]
