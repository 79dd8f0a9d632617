"""A design as one file. It holds no clips, actors or recruiters, so it fits any corpus."""

import json

from corpus.text import decode
from labs.errors import InputError
from studies.design.model import Design

FORMAT = "kinesphere-design/1"
MAX_BYTES = 2**20


def export_design(design: Design) -> str:
    return json.dumps({"format": FORMAT, **design.dump()}, indent=1, ensure_ascii=False)


def import_design(data: bytes) -> Design:
    if len(data) > MAX_BYTES:
        raise InputError("A design file holds 1 MB at most.")
    text = decode(data)
    try:
        content = json.loads(text)
        json.dumps(content, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"The design file is not JSON: line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):  # too deep, an endless number, or half a character
        content = None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise InputError(f"This is not a design file of the format {FORMAT}.")
    return Design.load(content)
