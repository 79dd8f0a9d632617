"""Markdown in which typed text stays text."""

import re
from collections.abc import Iterable, Sequence

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[ \t]*[#>=]", re.M)


def text(typed: object) -> str:
    return _SPECIAL.sub(lambda found: f"\\{found[0].lstrip()}", str(typed).replace("\r", ""))


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    cells = ([" ".join(text(cell).split()) for cell in row] for row in rows)
    lines = [header, ["---"] * len(header), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {text(line)}" for line in lines)


def page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
