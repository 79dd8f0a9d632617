"""A form for some fields of a `Validated` model, so that their limits are written once."""

from collections.abc import Mapping, Sequence
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from studies.validated import Validated

Labels = Mapping[str, str]
LONG_TEXT = 1000  # characters


class Lines(forms.CharField):
    """A list, typed one item a line."""

    widget = forms.Textarea({"rows": 6})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _field(info: FieldInfo, labels: Labels) -> forms.Field:
    kind, inner = info.annotation, get_args(info.annotation)
    limits = {
        name: getattr(rule, name)
        for rule in info.metadata
        for name in ("ge", "le", "min_length", "max_length")
        if hasattr(rule, name)
    }
    shared: dict[str, Any] = {"label": info.title, "help_text": info.description or ""}
    if kind is bool:
        return forms.BooleanField(required=False, **shared)
    if get_origin(kind) is Literal:
        return forms.ChoiceField(choices=[(value, labels[value]) for value in inner], **shared)
    if get_origin(kind) is list and get_origin(inner[0]) is Literal:
        choices = [(value, labels[value]) for value in get_args(inner[0])]
        boxes = forms.CheckboxSelectMultiple
        return forms.MultipleChoiceField(choices=choices, widget=boxes, required=False, **shared)
    if get_origin(kind) is list:
        return Lines(**shared)
    if kind is not str:
        number = forms.FloatField if kind is float else forms.IntegerField
        shared |= {"min_value": limits.get("ge"), "max_value": limits.get("le")}
        return number(required=NoneType not in inner, **shared)
    most = limits.get("max_length")
    widget = forms.Textarea({"rows": 7}) if (most or 0) > LONG_TEXT else None
    return forms.CharField(max_length=most, required=info.default != "", widget=widget, **shared)


class SettingsForm(forms.Form):
    def add(
        self,
        model: type[Validated],
        names: Sequence[str],
        current: Mapping[str, Any],
        labels: Labels | None = None,
    ) -> None:
        """`labels` has the wording of the choices among these fields."""
        for name in names:
            info = model.model_fields[name]
            self.fields[name] = _field(info, labels or {})
            default = None if info.is_required() else info.get_default(call_default_factory=True)
            self.initial[name] = current.get(name, default)

    def values(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names}
