"""How forms are drawn and how they report mistakes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from frontend.audit import trail
from labs.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


@contextmanager
def explaining(form: BaseForm) -> Iterator[None]:
    """Show a mistake on the form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        trail.refused()
        form.add_error(None, str(error))
