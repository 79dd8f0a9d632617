"""A release's Markdown files, as pages."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# Raw HTML stays text, and no picture is fetched from anywhere.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")

TITLES = {
    "README.md": "Read me",
    "DATASHEET.md": "Datasheet",
    "CODEBOOK.md": "Codebook",
    "CHANGES.md": "Changes",
    "LICENSE.txt": "Licence",
}


def as_page(text: str) -> SafeString:
    """Its headings rank below the page's own."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        # The content policy forbids the inline style that aligns a column.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrs["class"] = "number"
        if token.type == "table_open":
            token.attrs["tabindex"] = 0  # a wide one scrolls, also by keyboard
    return SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
