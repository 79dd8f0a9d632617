"""Template filters and tags."""

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from analysis.reports.model import made_up_notice
from labs.access import labs_of
from labs.models import User

register = template.Library()

# Raw HTML stays text, and no picture is fetched from anywhere.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))


@register.filter
def sentence(text: object) -> str:
    """An error's one line, as it reads on a page."""
    line = str(text)
    first = line.split(" ", 1)[0]
    start = line[:1].upper() + line[1:] if first.isalpha() else line  # not a file's name
    return start if start.endswith((".", "?", "!")) else f"{start}."


@register.simple_tag
def public_url(request: HttpRequest, name: str, *arguments: object) -> str:
    """An address to pass on to other people."""
    path = reverse(name, args=arguments)
    return (
        f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )


@register.inclusion_tag("parts/made_up.html")
def made_up(synthetic: bool, simulated: bool = False) -> dict[str, str]:
    return {"notice": made_up_notice(synthetic, simulated)}


@register.filter
def experiments(user: User) -> bool:
    return labs_of(user).exists()
