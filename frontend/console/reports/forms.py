"""What a user chooses for a perception report."""

from django import forms

from analysis.reports.choices import merges_in
from labs.errors import InputError


class ChoicesForm(forms.Form):
    reference = forms.CharField(
        label="Reference emotion",
        required=False,
        max_length=200,
        help_text="The regressions compare the others with it. Neutral, if left empty.",
    )
    merge = forms.CharField(
        label="Emotions to merge",
        required=False,
        max_length=1000,
        help_text="For classifying from cues, as in: sadness + shame, pride + neutral. If left "
        "empty, the pairs that raters confused most.",
    )

    def clean_merge(self) -> list[list[str]]:
        try:
            return merges_in(self.cleaned_data["merge"])
        except InputError as error:
            raise forms.ValidationError(str(error).capitalize()) from None
