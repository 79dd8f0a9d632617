import re
import shlex
from contextlib import suppress

import pytest

from kinesphere import cli
from tests.docs import pages
from tests.docs.pages import PAGES, README, ROOT, TUTORIAL

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
COMMAND = re.compile(r"(?:^|\s|bin/)kinesphere ([^|;&>]+)")


def commands(page):
    """Each one's arguments. In a sentence, a command's bare name is only a mention."""
    spans = [token.content for token in pages.tokens(page) if token.type == "code_inline"]
    for text, whole in [(pages.shell_lines(page), True), (spans, False)]:
        for found in filter(None, map(COMMAND.search, text)):
            arguments = shlex.split(found[1])
            yield arguments if whole or arguments[1:] else [*arguments, "--help"]


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in pages.links(page):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        if "://" not in link and not (
            target.exists() and (not anchor or anchor in pages.anchors(target))
        ):
            broken.append(link)
    assert broken == []


@each_page
def test_commands_parse(page):
    parser = cli._parser()
    for arguments in commands(page):
        with suppress(SystemExit):  # after the help; a mistake is an InputError
            parser.parse_args(arguments)


@each_page
def test_make_has_the_targets(page):
    spans = [token.content for token in pages.tokens(page) if token.type == "code_inline"]
    named = re.findall(r"^make (\w+)", "\n".join(pages.shell_lines(page) + spans), re.M)
    assert set(named) <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.M))


def test_commands_are_found_in_blocks_and_in_sentences():
    assert ["sample", "takes"] in commands(README)
    assert ["segment", "walk.bvh", "--by", "turns"] in commands(ROOT / "docs" / "methods.md")


def test_the_methods_page_has_true_options():
    text = (ROOT / "docs" / "methods.md").read_text()
    options = re.findall(r"`(--(?:analysis|method) [\w-]+)`", text)
    assert options
    for option in options:
        cli._parser().parse_args(["classify", "--corpus", "Walks", *option.split()])


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in pages.links(README)}
    assert set(ROOT.glob("docs/*.md")) - listed == set()


def test_every_picture_is_shown():
    shown = {page.parent / link for page in PAGES for link in pages.links(page)}
    assert set(ROOT.glob("docs/images/*")) - shown == set()


def test_the_tutorial_names_buttons_that_exist():
    packages = [ROOT / name for name in ("frontend", "studies", "analysis")]
    files = [f for package in packages for f in package.rglob("*") if f.suffix in (".html", ".py")]
    source = "".join(file.read_text() for file in files)
    names = pages.after(TUTORIAL, "strong_open")
    assert [n for n in names if not re.search(rf'[">}}]{re.escape(n)}["<{{]', source)] == []
