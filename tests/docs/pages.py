"""The manual's pages, read as Markdown."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README, TUTORIAL = ROOT / "README.md", ROOT / "docs" / "tutorial.md"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code(page, *languages):
    """The page's blocks in these languages. An indented block has the language ""."""
    blocks = (token for token in tokens(page) if token.type in ("fence", "code_block"))
    return [block.content for block in blocks if block.info in languages]


def shell_lines(page):
    text = "".join(code(page, "", "sh")).replace("\\\n", " ")
    return [re.sub(r"\s+# .*", "", line) for line in text.splitlines() if line.strip()]


def links(page):
    for token in tokens(page):
        if token.type in ("link_open", "image"):
            yield token.attrs.get("href") or token.attrs["src"]
        elif token.type in ("html_block", "html_inline"):
            yield from re.findall(r'(?:src|href)="(.*?)"', token.content)


def after(page, opening):
    """The text that follows each token of a type, such as a heading's."""
    found = tokens(page)
    return [found[at + 1].content for at, token in enumerate(found) if token.type == opening]


def anchors(page):
    """As GitHub makes them."""
    headings = after(page, "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
