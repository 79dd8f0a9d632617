"""The fields with which labels are corrected."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from corpus.labels.values import FIELDS, MAX_LENGTH
from corpus.labels.vocabulary import WidensConsent
from frontend.forms import explaining


class ConsentForm(forms.Form):
    """Its box appears only once a change of actor has been refused for want of it."""

    widen_consent = forms.BooleanField(
        label="The new actor is who was recorded, and their wider consent applies",
        required=False,
        widget=forms.HiddenInput,
    )

    @contextmanager
    def explaining(self) -> Iterator[None]:
        with explaining(self):
            try:
                yield
            except WidensConsent:
                self.fields["widen_consent"].widget = forms.CheckboxInput()
                raise


class LabelForm(ConsentForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in FIELDS:
            known = {} if field == "take" else {"list": f"known-{field}"}
            widget = forms.TextInput({"autocomplete": "off", **known})
            self.fields[field] = forms.CharField(
                required=False, max_length=MAX_LENGTH, widget=widget
            )
        self.order_fields(FIELDS)
