"""The forms that take an address or a password."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from labs.models import User

MAX_PASSWORD = 1000


class Address(forms.EmailField):
    def __init__(self, **more: Any) -> None:
        widget = forms.EmailInput({"autocomplete": "username", "autofocus": True})
        super().__init__(label="Email", max_length=254, widget=widget, **more)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).lower()


def _password(label: str, role: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": f"{role}-password"})
    return forms.CharField(
        label=label, max_length=MAX_PASSWORD, strip=False, widget=widget, help_text=help_text
    )


class SignInForm(forms.Form):
    username = Address()
    password = _password("Password", "current")


class AddressForm(forms.Form):
    email = Address()


class ChooseForm(forms.Form):
    password1 = _password("New password", "new", "10 characters or more, and not a common one.")
    password2 = _password("The same again", "new")

    def clean_password1(self) -> str:
        validate_password(password := str(self.cleaned_data["password1"]))
        return password

    def clean_password2(self) -> str:
        again = str(self.cleaned_data["password2"])
        if self.cleaned_data.get("password1", again) != again:
            raise forms.ValidationError("The two passwords differ.")
        return again

    def given_to(self, user: User) -> User:
        """The caller saves them."""
        user.set_password(self.cleaned_data["password1"])
        return user


class NewAccountForm(AddressForm, ChooseForm):
    field_order = ("email",)


class ChangeForm(ChooseForm):
    old_password = _password("Current password", "current")

    field_order = ("old_password",)
